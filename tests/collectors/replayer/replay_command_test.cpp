// The real recorder, collector and replayer, on the fake driver.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "collectors/wire/capture.h"
#include "tests/collectors/machines/fake_gpu.h"
#include "tests/support/run.h"

namespace warplens::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class ReplayCommand : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_fake_gpu()) GTEST_SKIP() << kNoFakeGpu;
  }

  Outcome warplens(std::vector<std::string> words) { return run_warplens(std::move(words), options_); }

  // The second launch, which finds its result in place.
  Outcome capture(std::vector<std::string> flags = {"--depth", "trace"},
                  const std::vector<std::string>& arguments = {}) {
    flags.insert(flags.begin(), {"record", "--capture", "capture", "--kernel", "scale", "--skip", "1"});
    flags.insert(flags.end(), {"--", program_});
    flags.insert(flags.end(), arguments.begin(), arguments.end());
    return warplens(flags);
  }

  std::string cubin(const std::string& edit) {
    return folder_.write(edit + ".cubin", run({program_, "cubin", edit}, options_).out);
  }

  Outcome replay(const std::string& edit, std::vector<std::string> flags = {}) {
    if (!exists(folder_ / "capture")) capture();
    flags.insert(flags.begin(), {"replay", "capture", "--depth", "trace"});
    if (!edit.empty()) flags.insert(flags.end(), {"--binary", cubin(edit)});
    return warplens(flags);
  }

  TempFolder folder_;
  std::string program_ = build_path("tests/bin/inject_fake_capturable");
  RunOptions options_{fake_gpu_environment(), folder_.path()};
};

TEST_F(ReplayCommand, ACaptureIsPrivateLeavesTheResultAndKeepsTheMeasurement) {
  const Outcome captured = capture({"-o", "run.warplens"});
  EXPECT_EQ(std::pair(captured.status, captured.out), std::pair(0, std::string("200000\n"))) << captured.err;
  EXPECT_THAT(captured.err, HasSubstr("only you can read it"));
  EXPECT_EQ(status(folder_ / "capture").permissions(), fs::perms::owner_all);
  for (const auto& file : fs::directory_iterator(folder_ / "capture"))
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << file;
  EXPECT_FALSE(
      profile_in(folder_ / "run.warplens").kernels.at(0).measurements.at(0).replay_durations_ns.empty());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 2);
}

TEST_F(ReplayCommand, OnlyAnEarlierCaptureIsReplacedAndOnlyByForce) {
  ASSERT_EQ(capture().status, 0);
  EXPECT_THAT(capture().err, HasSubstr("--force"));
  EXPECT_EQ(capture({"--force"}).status, 0);
  folder_.write("capture/notes.txt", "mine");
  EXPECT_EQ(capture({"--force"}).status, 125);
  EXPECT_EQ(contents(folder_ / "capture/notes.txt"), "mine");
}

TEST_F(ReplayCommand, ARefusedCaptureSaysWhyAndLeavesNothing) {
  const Outcome pointing = capture({}, {"variable"});
  EXPECT_EQ(std::pair(pointing.status, pointing.out), std::pair(125, std::string("200000\n")));
  EXPECT_THAT(pointing.err, HasSubstr("points to the variable launches"));
  const Outcome cramped = run({"prlimit", "--fsize=700000", build_path("bin/warplens"), "record", "--capture",
                               "capture", "--kernel", "scale", "--depth", "trace", program_},
                              options_);
  EXPECT_EQ(cramped.out, "200000\n");
  EXPECT_THAT(cramped.err, HasSubstr("kB of disk"));
  EXPECT_THAT(warplens({"record", "--capture", "capture", "--kernel", "other", program_}).err,
              HasSubstr("Nothing was captured"));
  EXPECT_THAT(warplens({"record", "--capture", "capture", program_}).err, HasSubstr("Add --kernel"));
  EXPECT_FALSE(exists(folder_ / "capture"));
}

TEST_F(ReplayCommand, TheOriginalGivesItsOwnOutput) {
  const Outcome alone = replay("");
  EXPECT_EQ(alone.status, 0) << alone.err;
  EXPECT_THAT(alone.out, HasSubstr("The output is identical"));
  EXPECT_THAT(alone.out, HasSubstr("80.0 µs"));
}

TEST_F(ReplayCommand, AFasterEditIsTimedAgainstTheOriginalAndAloneFillsTheSession) {
  const Outcome edited = replay("faster", {"--format", "json", "-o", "edit.warplens"});
  ASSERT_EQ(edited.status, 0) << edited.err;
  const auto answer = nlohmann::json::parse(edited.out);
  EXPECT_EQ(answer["output"], "identical");
  EXPECT_EQ(answer["speedup"], 2);
  EXPECT_LT(answer["speedup_range"][0], 2);
  EXPECT_GT(answer["speedup_range"][1], 2);
  EXPECT_EQ(answer["original"]["time_ns"], 80'000);
  const Profile profile = profile_in(folder_ / "edit.warplens");
  ASSERT_EQ(profile.kernels.size(), 1U);
  EXPECT_EQ(profile.kernels[0].max_ns, 40'000);
  EXPECT_EQ(profile.kernels[0].launches, answer["replays"]);
  // The gaps are the replayer's. The kernel's one thread is worth a hint.
  const auto report = nlohmann::json::parse(warplens({"report", "edit.warplens", "--format", "json"}).out);
  for (const auto& finding : report["findings"])
    EXPECT_THAT(finding["rule"], testing::AnyOf("small-grid", "partial-warp"));
}

TEST_F(ReplayCommand, AWrongEditIsNamedAndIsNeverASpeedUp) {
  for (const auto& [edit, said] :
       {std::pair("short", "1 element not written, which the original writes, as at index 99,999"),
        {"long", "1 element written outside the allocation, as at index 100,000"},
        {"racy", "look for a race"},
        {"rounded", "--tolerance 1e-05"},
        {"uncounted", "The variable launches"}}) {
    const Outcome wrong = replay(edit);
    EXPECT_EQ(wrong.status, 1) << edit << wrong.err;
    EXPECT_THAT(wrong.out, HasSubstr(said));
    EXPECT_THAT(wrong.out, Not(HasSubstr("Faster")));
  }
  EXPECT_THAT(replay("rounded", {"--tolerance", "1e-5"}).out, HasSubstr("Faster"));
}

TEST_F(ReplayCommand, ARenamedKernelIsChosenByNameAndOtherParametersAreRefused) {
  EXPECT_THAT(replay("renamed").err, HasSubstr("It has: twice"));
  EXPECT_THAT(replay("renamed", {"--kernel", "tw", "--grid", "4", "-o", "wide.warplens"}).out,
              HasSubstr("Slower"));
  EXPECT_EQ(profile_in(folder_ / "wide.warplens").kernels.at(0).shapes.at(0).shape.grid, (Dim3{4, 1, 1}));
  const Outcome retyped = replay("retyped");
  EXPECT_EQ(retyped.status, 2);
  EXPECT_THAT(retyped.err,
              HasSubstr("scale(float const*, float*, long). Now: scale(double const*, double*, long)"));
}

TEST_F(ReplayCommand, CompilesTheSourceWithTheFlagsAsTyped) {
  const auto nvcc = folder_.write("nvcc", R"sh(#!/bin/sh
printf '%s\n' "$@" > flags
while [ "$1" != -o ]; do shift; done
cp "$(cat "$3")" "$2" || { echo 'k.cu(3): error: expected a ";"' >&2; exit 1; })sh");
  permissions(nvcc, fs::perms::owner_all);
  options_.environment["WARPLENS_NVCC"] = nvcc;
  folder_.write("k.cu", cubin("faster"));
  EXPECT_THAT(replay("", {"--source", "k.cu", "--", "-DA=[1,2]", "-DB=$HOME x"}).out, HasSubstr("Faster"));
  EXPECT_THAT(contents(folder_ / "flags"), HasSubstr("-DA=[1,2]\n-DB=$HOME x\n-arch=sm_90\n"));

  folder_.write("k.cu", "missing");
  const Outcome broken = replay("", {"--source", "k.cu", "-o", "broken.warplens"});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("k.cu(3): error"));
  EXPECT_THAT(broken.err, HasSubstr("does not compile"));
  EXPECT_FALSE(exists(folder_ / "broken.warplens"));
  EXPECT_EQ(replay("", {"--source", "k.cu", "-o", "k.cu", "--force"}).status, 2);
  EXPECT_EQ(contents(folder_ / "k.cu"), "missing");
}

TEST_F(ReplayCommand, AHeaderIsAskedForAnInstanceWhoseNameWasWrapped) {
  const auto nvcc = folder_.write("nvcc", R"sh(#!/bin/sh
while [ "$1" != -o ]; do shift; done
cp "$3" includer)sh");
  permissions(nvcc, fs::perms::owner_all);
  options_.environment["WARPLENS_NVCC"] = nvcc;
  folder_.write("k.cuh", "");
  replay("", {"--source", "k.cuh", "--kernel", "  wide<8, 2,\n  4>\n"});
  EXPECT_THAT(contents(folder_ / "includer"), HasSubstr("&wide<8, 2, 4>;"));
}

TEST_F(ReplayCommand, AnEndlessKernelIsStopped) {
  EXPECT_THAT(replay("endless", {"--patience", "0.2"}).err, HasSubstr("did not end within 200 ms"));
}

TEST_F(ReplayCommand, TakenAddressesAreAskedForAgainInANewProcess) {
  options_.environment["FAKE_TAKEN"] = folder_.write("taken", "xx");
  EXPECT_EQ(replay("").status, 0);
  folder_.write("taken", std::string(100, 'x'));
  EXPECT_THAT(replay("").err, HasSubstr("old addresses"));
}

TEST_F(ReplayCommand, SaysWhenTheGpuIsTooSmallOrOfAnotherKind) {
  ASSERT_EQ(capture().status, 0);
  options_.environment["FAKE_FULL"] = "1";
  EXPECT_THAT(replay("").err, HasSubstr("of GPU memory"));
  wire::Capture launch;
  ASSERT_EQ(decode_capture(contents(folder_ / "capture/launch"), launch), wire::CaptureState::Whole);
  launch.major = 8;
  folder_.write("capture/launch", encode_capture(launch));
  EXPECT_THAT(replay("").err, HasSubstr("(sm_80), and this machine has Fake GPU (sm_90)"));
}

TEST_F(ReplayCommand, AnyDamageToACaptureIsFound) {
  ASSERT_EQ(capture().status, 0);
  for (const std::string file : {"launch", "code.cubin", "before", "after"}) {
    const std::string whole = contents(folder_ / "capture" / file);
    std::string flipped = whole;
    flipped.back() ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, whole.size() / 2)}) {
      folder_.write("capture/" + file, damaged);
      const Outcome refused = replay("");
      EXPECT_EQ(refused.status, 2);
      EXPECT_THAT(refused.err, HasSubstr("is damaged: its file “" + file));
    }
    folder_.write("capture/" + file, whole);
  }
  std::string newer = contents(folder_ / "capture/launch");
  ++newer.at(std::string_view("WLCAPTURE").size());
  folder_.write("capture/launch", newer);
  EXPECT_THAT(replay("").err, HasSubstr("newer Warplens"));
  EXPECT_THAT(warplens({"replay", "."}).err, HasSubstr("is not a capture"));
}

}  // namespace
}  // namespace warplens::test
