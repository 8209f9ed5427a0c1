// `warplens report --by`, and kernels' titles, on a synthetic training loop.
#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/paths.h"
#include "tests/support/run.h"
#include "tests/support/synthetic_callers.h"

namespace warplens::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class ReportBy : public ::testing::Test {
 protected:
  std::string report(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"report", file});
    const Outcome outcome = run_warplens(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  nlohmann::json json(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--format", "json"});
    return nlohmann::json::parse(report(arguments));
  }

  TempFolder folder;
  std::filesystem::path file = synthetic_training(folder / "a.warplens")->path();
};

TEST_F(ReportBy, GroupsCoverTheWholeRunAndGiveAStepApart) {
  EXPECT_FALSE(json({}).contains("groups"));
  EXPECT_EQ(json({"--by", "line"})["groups"][0],
            nlohmann::json::parse(R"({"name": "train.py:7", "launches": 20,
      "total_ns": 4000000, "copies": 0, "copy_ns": 0, "step_launches": 2, "step_ns": 400000, "file": "/home/train.py",
      "line": 7})"));
  EXPECT_EQ(json({"--by", "operator", "--whole-run"})["groups"][0]["step_ns"], nullptr);
  EXPECT_EQ(json({"--by", "operator", "--from", "0.000105", "--to", "0.000215"})["groups"].size(), 1U);
  EXPECT_EQ(json({"--by", "range", "--kernel", "gemm_tn"})["groups"][0]["total_ns"], 1'000'000);
  EXPECT_THAT(report({"--by", "operator", "--format", "csv"}),
              HasSubstr("\naten::copy_,0,300000,10,300000,"));
}

TEST_F(ReportBy, TextGivesTheVerdictAndQuotesTheLinesAndHtmlDrawsTheFlames) {
  const std::string text = report({"--by", "line"});
  EXPECT_THAT(text, HasSubstr("train.py:7 launches 59.7% of a step's 670 µs"));
  EXPECT_THAT(text, HasSubstr("loss.backward()"));
  EXPECT_THAT(report({"--by", "operator", "--format", "html"}), HasSubstr(">AddmmBackward0</text>"));
  EXPECT_EQ(run_warplens({"report", file, "--by", "colour"}).status, 2);
}

TEST_F(ReportBy, PeopleSeeAKernelsOperatorAndScriptsItsOwnName) {
  EXPECT_THAT(report({}), HasSubstr("aten::mm #1 · train.py:7"));
  EXPECT_EQ(json({})["kernels"][0]["short_name"], "gemm_nt");
  EXPECT_EQ(run_warplens({"report", file, "--kernel", "aten::mm"}).status, 2);
}

TEST_F(ReportBy, ATitleChoosesItsKernelHoweverItWasPrinted) {
  for (const char* title : {"aten::mm #2 · train.py:7", "aten::mm #2", "aten::mm #2…py:7"}) {
    const nlohmann::json kernels = json({"--kernel", title})["kernels"];
    ASSERT_EQ(kernels.size(), 1U) << title;
    EXPECT_EQ(kernels[0]["name"], "gemm_tn");
  }
  EXPECT_EQ(json({"--kernel", "aten::ta…py:3"})["kernels"][0]["name"], "tanh");
  EXPECT_EQ(json({"--kernel", "aten::mm #…py:7"})["kernels"].size(), 2U);
  EXPECT_EQ(run_warplens({"report", file, "--kernel", "aten::mm #21"}).status, 2);
}

TEST_F(ReportBy, SqlKeepsEveryName) {
  EXPECT_THAT(report({"--by", "range"}), Not(HasSubstr("seq")));
  SQLite::Database database(file);
  const auto ask = [&](const char* sql) { return database.execAndGet(sql).getString(); };
  EXPECT_EQ(
      ask("SELECT printf('%s %s:%d %s', operator, file, line, range) FROM launch_sites WHERE launch = 3"),
      "aten::tanh /home/train.py:3 aten::tanh, seq = 103");
  EXPECT_EQ(ask("SELECT count(*) FROM launch_sites WHERE coalesce(operator, file, line, range) IS NULL"),
            "1");
  EXPECT_EQ(ask("SELECT range FROM launch_ranges WHERE launch = 3 AND depth = 2"), "step 0");
  EXPECT_EQ(ask("SELECT count(*) FROM launch_frames WHERE launch = 3 AND kind = 'user'"), "2");
}

TEST(KernelNamesInText, NoTwoAreCutToTheSame) {
  const TempFolder folder;
  SyntheticSession session(folder / "a.warplens");
  for (const char* middle : {"_left_", "_right_"})
    session.launch("k<" + std::string(40, 'a') + middle + std::string(40, 'b') + ">()", 1000);
  const std::string text = run_warplens({"report", session.finish()}).out;
  EXPECT_THAT(text.substr(text.find("Median")), ::testing::AllOf(HasSubstr("_left_"), HasSubstr("_right_")));
}

}  // namespace
}  // namespace warplens::test
