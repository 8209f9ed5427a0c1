// The real recorder and collector, on the fake driver and the program of fake/programs/program.cpp.
#include "tests/collectors/inject/fake_gpu_test.h"

namespace warplens::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr int kFakeThreads = 100'000;

class FakeGpu : public FakeGpuTest {
 protected:
  FakeGpu() : FakeGpuTest("program") {}

  void expect_program_unchanged(int status = kFakeProgramStatus) const {
    EXPECT_EQ(outcome.out, "400000\n") << outcome.err;
    EXPECT_EQ(outcome.status, status) << outcome.err;
  }

  void expect_replayed() const {
    expect_program_unchanged();
    EXPECT_EQ(measurement().not_replayed.value_or(Reason{}).id, "");
    EXPECT_GE(measurement().replay_durations_ns.size(), 3U);
    // Every replay began from what the real launch was given.
    EXPECT_THAT(outcome.err, HasSubstr("[3 inputs]"));
  }
};

TEST_F(FakeGpu, LaunchesCopiesAndCallsAreTraced) {
  record("direct", {"--depth", "trace"});
  expect_program_unchanged();
  EXPECT_THAT(outcome.err, HasSubstr("[3 executions]"));
  EXPECT_TRUE(profile().info.complete);
  EXPECT_THAT(profile().info.notices, IsEmpty());
  EXPECT_EQ(profile().devices.at(0).name, "Fake GPU");
  EXPECT_EQ(kernel().name, "add_one");
  EXPECT_EQ(kernel().total_ns, 3000);
  EXPECT_EQ(kernel().shapes.at(0).shape.grid, Dim3{1000});
  EXPECT_TRUE(kernel().measurements.empty());

  std::int64_t bytes = 0;
  std::map<std::string, int> calls;
  ASSERT_TRUE(session->visit({.transfer = [&](const Transfer& copy) { bytes += copy.bytes.value(); },
                              .call = [&](const HostSpan&, const std::string& name) { ++calls[name]; }}));
  EXPECT_EQ(bytes, 4 * kFakeThreads);
  EXPECT_EQ(calls["cuLaunchKernel"], 3);
}

TEST_F(FakeGpu, AnInPlaceKernelIsReplayedAndItsResultIsUnchanged) {
  record("direct");
  expect_replayed();
  EXPECT_EQ(measurement().metrics.get(Metric::Instructions), kFakeThreads);
}

TEST_F(FakeGpu, LocalSectorsAreNoneOnlyIfNoLocalRequestWasCounted) {
  record("direct");
  EXPECT_EQ(measurement().metrics.get(Metric::LocalLoadSectors), 0);
  EXPECT_EQ(measurement().metrics.get(Metric::LocalStoreSectors), 0);
  options.environment["FAKE_STACK"] = "1";
  record("direct");
  expect_replayed();
  EXPECT_EQ(measurement().metrics.get(Metric::LocalLoadSectors), kFakeThreads);
  EXPECT_EQ(measurement().metrics.get(Metric::LocalStoreSectors), kFakeThreads);
}

TEST_F(FakeGpu, StallsAreSampledAndInstructionsCountedOnReplays) {
  record("direct");
  expect_replayed();
  EXPECT_EQ(measurement().code.value().no_samples, std::nullopt);
  EXPECT_EQ(measurement().code.value().no_counts, std::nullopt);
}

TEST_F(FakeGpu, ReplaysAndTheCollectorsKernelsStayOutOfTheTrace) {
  record("direct", {"--count", "3"});
  expect_replayed();
  EXPECT_EQ(profile().kernels.size(), 1U);
  EXPECT_EQ(kernel().launches, 3);
  EXPECT_EQ(kernel().measurements.size(), 3U);
}

TEST_F(FakeGpu, ThePausesReachRightUpToTheRealLaunch) {
  record("direct");
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> ends;
  ASSERT_TRUE(session->visit({.pause = [&](const Pause& pause) {
    starts.push_back(pause.start_ns);
    ends.push_back(pause.start_ns + pause.duration_ns);
  }}));
  const Launch& real = measurement().launch;
  EXPECT_THAT(ends, ::testing::Contains(real.start_ns.value()));
  EXPECT_THAT(starts, ::testing::Contains(real.start_ns.value() + real.duration_ns.value()));
}

TEST_F(FakeGpu, MemoryBehindAPointerInDeviceMemoryIsRestored) {
  record("indirect");
  expect_replayed();
}

TEST_F(FakeGpu, TheKernelsOfAGraphAreReplayedFromWhatTheNodesBeforeThemLeave) {
  record("graph", {"--count", "2"});
  expect_replayed();
  EXPECT_EQ(kernel().launches, 3);
  ASSERT_EQ(kernel().measurements.size(), 2U);
  EXPECT_EQ(measurement().launch_id, 1);
  EXPECT_EQ(measurement().metrics.get(Metric::Instructions), kFakeThreads);
  EXPECT_EQ(kernel().measurements[1].launch_id, 3);
  EXPECT_EQ(kernel().measurements[1].metrics.get(Metric::Instructions), kFakeThreads / 2);

  record("graph", {"--like", session->path()});
  EXPECT_TRUE(measurement().launch.in_graph);
}

TEST_F(FakeGpu, NoFailureInFollowingAGraphChangesTheProgramOrItsTrace) {
  for (const char* function : {"cuGraphKernelNodeGetAttribute", "cuptiRangeProfilerStart", "cuFuncLoad"}) {
    SCOPED_TRACE(function);
    make_fail(function, CUPTI_ERROR_UNKNOWN);
    record("graph", {"--count", "2"});
    expect_program_unchanged();
    EXPECT_EQ(kernel().launches, 3);
  }
}

TEST_F(FakeGpu, AFullGpuIsSavedToTheHost) {
  options.environment["FAKE_FULL"] = "1";
  record("direct");
  expect_replayed();
}

TEST_F(FakeGpu, AKernelThatWritesWhereItsArgumentsDoNotLeadIsNotReplayed) {
  record("hidden");
  expect_program_unchanged();
  EXPECT_THAT(outcome.err, HasSubstr("[3 executions]"));
  EXPECT_EQ(measurement().not_replayed, Reason{"reason.wrote_elsewhere"});
}

TEST_F(FakeGpu, AKernelThatPrintsRunsOnceUnderOnePassOfCounters) {
  record("printf");
  expect_program_unchanged();
  EXPECT_THAT(outcome.err, HasSubstr("[3 executions]"));
  EXPECT_EQ(kernel().launches, 3);
  EXPECT_EQ(measurement().not_replayed, Reason{"reason.device_printf"});
  EXPECT_EQ(measurement().metrics.get(Metric::Instructions), kFakeThreads);
}

TEST_F(FakeGpu, RerunGivesAllPassesAndShowsTheProgramsOutputOnce) {
  record("printf", {"--rerun"}, 0);
  expect_program_unchanged(0);
  EXPECT_EQ(kernel().launches, 3);
  EXPECT_EQ(measurement().metrics.get(Metric::GlobalLoadSectors), kFakeThreads);
}

TEST_F(FakeGpu, RefusedCountersKeepTheTraceAndSayHowToGetPermission) {
  // Before any replay, and after some.
  for (const char* function : {"cuptiProfilerInitialize", "cuptiRangeProfilerEnable"}) {
    SCOPED_TRACE(function);
    make_fail(function, CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
    record("direct");
    expect_program_unchanged();
    EXPECT_THAT(outcome.err, HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
    EXPECT_TRUE(profile().info.complete);
    EXPECT_EQ(kernel().launches, 3);
    EXPECT_EQ(measurement().metrics.why_missing(Metric::Instructions).id, "reason.counters_refused");
  }
}

TEST_F(FakeGpu, BusyCountersKeepTheTrace) {
  make_fail("cuptiRangeProfilerEnable", CUPTI_ERROR_HARDWARE_BUSY);
  record("direct");
  expect_program_unchanged();
  expect_notice("notice.counters_busy");
  EXPECT_EQ(kernel().launches, 3);
}

TEST_F(FakeGpu, NoFailureOfAnInstrumentChangesTheProgramOrItsTrace) {
#define WARPLENS_NAME_OF(name) #name,
  for (const std::string function : {WARPLENS_MEASURING_FUNCTIONS(WARPLENS_NAME_OF)}) {
    if (function.starts_with("cuptiPmSampling")) continue;
    SCOPED_TRACE(function);
    make_fail(function, CUPTI_ERROR_UNKNOWN);
    record("direct");
    expect_program_unchanged();
    EXPECT_EQ(kernel().launches, 3);
  }
}

TEST_F(FakeGpu, AProgramThatLaunchesNothingIsToldSo) {
  record("idle");
  EXPECT_EQ(outcome.status, kFakeProgramStatus);
  EXPECT_THAT(outcome.err, HasSubstr("No kernel was launched, although the program started CUDA"));
  EXPECT_TRUE(profile().kernels.empty());
}

TEST_F(FakeGpu, APatternThatMatchesNothingIsPointedOut) {
  record("direct", {"--kernel", "^add$"});
  expect_notice("notice.nothing_matched");
  EXPECT_EQ(kernel().launches, 3);
}

TEST_F(FakeGpu, WithoutCuptiTheProgramRunsAndTheWayOutIsNamed) {
  options.environment["WARPLENS_CUPTI"] = folder / "libcupti.so";
  record("direct");
  expect_program_unchanged();
  expect_notice("notice.no_cupti");
  EXPECT_THAT(outcome.err, HasSubstr("WARPLENS_CUPTI"));
}

TEST_F(FakeGpu, AnotherSubscriberIsNamedAndTheProgramRuns) {
  make_fail("cuptiSubscribe", CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
  record("direct");
  expect_program_unchanged();
  expect_notice("notice.other_profiler");
}

TEST_F(FakeGpu, AKilledProgramLeavesAnIncompleteSessionWithItsMeasurement) {
  record("killed");
  EXPECT_EQ(outcome.status, 137);
  EXPECT_FALSE(profile().info.complete);
  expect_notice("notice.incomplete");
  EXPECT_EQ(measurement().metrics.get(Metric::Instructions), kFakeThreads);
}

TEST_F(FakeGpu, AKilledRecorderLeavesSpoolsThatRecoverReads) {
  const std::filesystem::path output = folder / "lost.warplens";
  outcome = run_warplens(
      {"record", "-o", output, "--", "sh", "-c", R"("$0" direct 0; kill -KILL $PPID)", program}, options);
  ASSERT_EQ(outcome.status, 137) << outcome.err;
  ASSERT_EQ(run_warplens({"recover", output}).status, 0);
  session = Session::open(output).value();
  EXPECT_EQ(kernel().launches, 3);
  EXPECT_EQ(measurement().metrics.get(Metric::Instructions), kFakeThreads);
}

TEST_F(FakeGpu, EveryProcessOfAScriptIsRecorded) {
  const std::filesystem::path output = folder / "two.warplens";
  outcome = run_warplens(
      {"record", "-o", output, "--", "sh", "-c", R"("$0" direct 0 & "$0" direct 0; wait)", program}, options);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  session = Session::open(output).value();
  EXPECT_EQ(profile().processes.size(), 2U);
  EXPECT_EQ(profile().devices.size(), 1U);
  EXPECT_EQ(kernel().launches, 6);
}

TEST_F(FakeGpu, RepeatTracesEveryRunAndMeasuresTheFirst) {
  record("direct", {"--repeat", "3"}, 0);
  EXPECT_EQ(profile().runs(), 3);
  EXPECT_EQ(kernel().launches, 9);
  EXPECT_EQ(kernel().measurements.size(), 1U);
}

TEST_F(FakeGpu, LikeMeasuresTheLaunchThatSkipChoseBefore) {
  record("direct", {"--skip", "2"});
  EXPECT_EQ(measurement().launch_id, 3);
  record("direct", {"--like", session->path()});
  EXPECT_EQ(kernel().measurements.size(), 1U);
  EXPECT_EQ(measurement().launch_id, 3);
}

TEST_F(FakeGpu, AFirstLaunchThatIsNotMeasuredIsStillTimed) {
  record("direct", {"--skip", "2"});
  record("direct", {"--like", session->path()});
  expect_program_unchanged();
  ASSERT_EQ(kernel().timings.size(), 1U);
  EXPECT_EQ(kernel().timings[0].launch_id, 1);
  EXPECT_EQ(kernel().timings[0].replay_durations_ns.size(), 7U);
  EXPECT_FALSE(kernel().timings[0].metrics.get(Metric::Instructions));

  const std::filesystem::path merged = folder / "merged.warplens";
  ASSERT_EQ(run_warplens({"merge", folder / "1.warplens", session->path(), "-o", merged}).status, 0);
  session = Session::open(merged).value();
  EXPECT_EQ(kernel().measurements.size(), 2U);
  EXPECT_EQ(kernel().timings.size(), 1U);
}

}  // namespace
}  // namespace warplens::test
