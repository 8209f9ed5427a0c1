// The trace on machines unlike ours, through the program of fake/programs/quirks.cpp.
#include <set>

#include "collectors/inject/measure/source_search.h"
#include "tests/collectors/inject/fake_gpu_test.h"

namespace warplens::test {
namespace {

class FakeTrace : public FakeGpuTest {
 protected:
  FakeTrace() : FakeGpuTest("quirks") {}

  void TearDown() override {
    EXPECT_EQ(outcome.out, "done\n") << outcome.err;
    EXPECT_EQ(outcome.status, kFakeProgramStatus);
  }
};

TEST_F(FakeTrace, KernelsKeepTheirPlaceWhereCuptisOwnClockCountsFromBoot) {
  options.environment["FAKE_WSL"] = "1";
  record("plain", {"--depth", "trace"});
  EXPECT_EQ(profile().kernels.size(), 2U);
  EXPECT_THAT(profile().info.notices, ::testing::IsEmpty());
  EXPECT_LT(profile().trace.wall_ns.value(), 60e9);
}

TEST_F(FakeTrace, AFatalErrorInCuptiLeavesTheSessionIncompleteAndSaysWhy) {
  for (const char* depth : {"trace", "source"}) {
    record("fatal", {"--depth", depth});
    EXPECT_FALSE(profile().info.complete);
    EXPECT_THAT(profile().info.notices,
                ::testing::Contains(Reason{"notice.cupti_failed", "the synthetic fault"}));
  }
}

TEST_F(FakeTrace, StreamsOfTwoContextsStayApartFromEachOtherAndFromTheCollectors) {
  record("contexts", {"--kernel", "first"});
  EXPECT_EQ(kernel("second").launches, 2);
  std::set<std::int64_t> streams;
  for (const Launch& launch : profile().trace.excerpt.launches) streams.insert(launch.stream.value());
  EXPECT_EQ(streams.size(), 3U);
}

TEST_F(FakeTrace, ANameOfAnyLengthOrFormChoosesAndLosesNoTrace) {
  for (const std::string& name : {"k<" + std::string(30'000, 'a') + ", main::{lambda(int)#1}>(int)",
                                  std::string("run<{lambda(int)#1}>")}) {
    record("plain", {"--kernel", name});
    EXPECT_EQ(profile().kernels.size(), 2U);
    expect_notice("notice.nothing_matched");
  }
  for (const char* printed : {"sec…d", "  sec\n  ond"}) {
    record("plain", {"--kernel", printed});
    EXPECT_EQ(kernel("second").measurements.size(), 1U);
    EXPECT_TRUE(kernel("first").measurements.empty());
  }
}

TEST_F(FakeTrace, FaultsAndMigrationsAreTracedAndTheKernelThatWaitedIsKnown) {
  record("managed", {"--depth", "trace"});
  std::vector<Paging> events;
  ASSERT_TRUE(session->visit({.paging = [&](const Paging& each) { events.push_back(each); }}));
  ASSERT_EQ(events.size(), 6U);
  EXPECT_EQ(events[0].kind, PagingKind::ToHost);
  EXPECT_EQ(events[0].cause, PagingCause::Eviction);
  EXPECT_EQ(events[1].cause, PagingCause::Requested);
  EXPECT_EQ(events[1].bytes, 4096);
  EXPECT_EQ(events[2].kind, PagingKind::GpuFault);
  EXPECT_EQ(events[2].bytes, std::nullopt);
  EXPECT_EQ(kernel("paging").faults.wait_ns, 300'000);
  EXPECT_EQ(kernel("paging").faults.bytes, 2 * 65536);
  EXPECT_EQ(kernel("first").faults.launches, 0);

  record("managed", {"--depth", "trace", "--no-paging"});
  EXPECT_THAT(profile().trace.paging, ::testing::IsEmpty());
}

TEST_F(FakeTrace, OnlyAProgramWithManagedMemoryHearsThatItsFaultsCannotBeTraced) {
  make_fail("cuptiActivityConfigureUnifiedMemoryCounter", CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED);
  record("plain", {"--depth", "trace"});
  EXPECT_THAT(profile().info.notices, ::testing::IsEmpty());
  record("managed", {"--depth", "trace"});
  expect_notice("notice.no_paging");
  EXPECT_TRUE(profile().info.complete);
}

TEST(SourceSearch, FindsAKernelsTextAmongTheConstantsAndOnTheHeap) {
  static constexpr const char* kConstant = "// literal\n__global__ void sought_in_memory() {}\n";
  const std::string name = std::string("sought_") + "on_heap";
  const std::vector<char> heap = [&] {
    const std::string text = '\0' + ("\n__global__ void " + name) + "(int*) {}\n" + '\0';
    return std::vector(text.begin(), text.end());
  }();
  EXPECT_THAT(inject::texts_that_may_define("sought_in_memory"), ::testing::Contains(kConstant));
  EXPECT_THAT(inject::texts_that_may_define(name), ::testing::Contains(std::string(&heap[1])));
}

}  // namespace
}  // namespace warplens::test
