// How the chooser spends a budget that cannot cover every kernel, with the cost of each measurement given.
#include "collectors/inject/measure/chooser.h"

#include <gmock/gmock.h>

namespace warplens::inject {
namespace {

struct SyntheticKernel {
  std::string name;
  std::int64_t duration_ns = 0;
  std::int64_t cost_ns = 0;
};

std::set<std::string> measured_in_steps(const std::vector<SyntheticKernel>& step, std::int64_t budget_ns) {
  wire::Settings settings;
  settings.budget_ns = budget_ns;
  Process process("", settings);
  Budget budget(process);
  Chooser chooser(process.settings, process.spool, budget);
  const wire::Shape shape{{1, 1, 1}, {32, 1, 1}};
  std::set<std::string> measured;
  std::uint32_t correlation = 0;
  for (int steps = 0; steps < 8; ++steps) {
    for (const SyntheticKernel& kernel : step) {
      const auto choice =
          chooser.consider(kernel.name.c_str(), shape.dimensions(), Chooser::Via::Call, {++correlation});
      if (choice.wish == Chooser::Wish::Measure && budget.allows(Account::Measuring)) {
        budget.book(Account::Measuring, {0, kernel.cost_ns});
        measured.insert(kernel.name);
      }
      chooser.observe({.name = process.spool.name_id(kernel.name),
                       .end = kernel.duration_ns,
                       .correlation = correlation,
                       .shape = shape});
      chooser.rank();
    }
  }
  return measured;
}

TEST(ChooserBudget, TheHeaviestKernelsAreMeasuredThoughTheyComeLastAndCostMost) {
  std::vector<SyntheticKernel> step;
  step.reserve(46);
  for (int light = 0; light < 40; ++light)
    step.push_back({"light" + std::to_string(light), 100'000 + 1000 * light, 700 * kMillisecond});
  std::vector<std::string> heaviest;
  for (int heavy = 0; heavy < 6; ++heavy) {
    step.push_back({"heavy" + std::to_string(heavy), 900'000 + 1000 * heavy, kSecond});
    heaviest.push_back(step.back().name);
  }
  for (std::int64_t seconds = 12; seconds <= 30; ++seconds) {
    const std::set<std::string> measured = measured_in_steps(step, seconds * kSecond);
    EXPECT_THAT(measured, ::testing::IsSupersetOf(heaviest)) << seconds;
    // What the heaviest leave is spent too.
    EXPECT_GE(std::ssize(measured), 6 + (seconds - 6) * 10 / 7) << seconds;
  }
}

}  // namespace
}  // namespace warplens::inject
