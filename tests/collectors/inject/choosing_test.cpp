// Which launches are measured, on the program of fake/programs/steps.cpp.
#include <fstream>

#include "collectors/recorder/toolkit.h"
#include "tests/collectors/inject/fake_gpu_test.h"
#include "tests/support/synthetic_callers.h"

namespace warplens::test {
namespace {

constexpr int kLaunchesToFirstStepsEnd = 20 + 42;

class Choosing : public FakeGpuTest {
 protected:
  Choosing() : FakeGpuTest("steps") {}
};

TEST_F(Choosing, SteadyLaunchesCoverTheStepEachAtThePlaceThatHoldsItsTime) {
  record("training", {"--depth", "counters", "--budget", "20"});
  std::int64_t step_ns = 0;
  std::int64_t covered_ns = 0;
  for (const Kernel& each : profile().kernels) {
    if (each.name.starts_with("start")) continue;
    step_ns += each.total_ns.value();
    if (each.measurements.empty()) continue;
    covered_ns += each.total_ns.value();
    EXPECT_EQ(each.measurements.size(), 1U) << each.name;
    EXPECT_GT(each.measurements[0].launch_id, kLaunchesToFirstStepsEnd) << each.name;
  }
  EXPECT_GE(10 * covered_ns, 9 * step_ns);
  EXPECT_TRUE(kernel("lesser29").measurements.empty());
  EXPECT_EQ(kernel("product").measurements.at(0).launch.duration_ns, 400'000);
  EXPECT_EQ(kernel("norm").measurements.at(0).launch.shape.grid, Dim3{64});
  EXPECT_EQ(kernel("lesser10").measurements.at(0).no_activity, Reason{"reason.minor_kernel"});
}

TEST_F(Choosing, TheFirstKernelsGetTheirFirstLaunches) {
  record("training", {"--depth", "counters"});
  EXPECT_EQ(kernel("start0").measurements.at(0).launch_id, 1);
  EXPECT_EQ(kernel("start7").measurements.at(0).launch_id, 15);
  EXPECT_TRUE(kernel("start8").measurements.empty());
}

TEST_F(Choosing, TheShapeThatATunerSettlesOnIsMeasured) {
  record("tuning", {"--depth", "counters"});
  const Measurement& last = kernel("tuned").measurements.back();
  EXPECT_EQ(last.launch.shape.grid, Dim3{200});
}

TEST_F(Choosing, ATitleIsLookedUpInTheNewestSessionBesideTheOutput) {
  const auto refusal = [&](const char* title) {
    const Outcome refused = run_warplens(
        {"record", "-o", folder / "none.warplens", "--kernel", title, "--", program, "products", "0"},
        options);
    EXPECT_EQ(refused.status, 125);
    EXPECT_FALSE(exists(folder / "none.warplens"));
    return refused.err;
  };
  EXPECT_THAT(refusal("aten::mm #2"), ::testing::HasSubstr("holds no session"));
  const std::filesystem::path older = synthetic_training(folder / "z.warplens", {.lines_added = 2})->path();
  last_write_time(older, last_write_time(older) - std::chrono::hours(1));
  synthetic_training(folder / "a.warplens");
  EXPECT_THAT(refusal("aten::mm #3"), ::testing::HasSubstr("names 0 kernels"));
  EXPECT_THAT(refusal("aten::mm #…py:7"), ::testing::HasSubstr("names 2 kernels"));

  record("products", {"--kernel", "aten::mm #2 · train.py:7"});
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("a.warplens is gemm_tn"));
  EXPECT_EQ(kernel("gemm_tn").measurements.size(), 1U);
  EXPECT_TRUE(kernel("gemm_nt").measurements.empty());
}

TEST_F(Choosing, WhatTritonsTunerTriesIsPassedOver) {
  const auto python = recorder::find_on_path("python3");
  if (!python) GTEST_SKIP() << "no Python";
  std::filesystem::create_directories(folder / "triton/runtime");
  std::ofstream(folder / "triton/runtime/autotuner.py")
      << "def _bench(launch):\n    for _ in range(9): launch()\n";
  std::ofstream(folder / "tune.py") << R"(import ctypes
from triton.runtime import autotuner
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)
autotuner._bench(cuda.fakeLaunchNothing)
cuda.fakeLaunchNothing()
)";
  outcome =
      run_warplens({"record", "-o", folder / "tune.warplens", "--", *python, folder / "tune.py"}, options);
  session = Session::open(folder / "tune.warplens").value();
  ASSERT_EQ(kernel().measurements.size(), 1U) << outcome.err;
  EXPECT_EQ(measurement().launch_id, 10);
}

}  // namespace
}  // namespace warplens::test
