// Figures that the counters alone would get wrong, on the kernels of programs/true_figures.cu.
#include "core/analysis/kernel/memory.h"
#include "core/analysis/kernel/speed_of_light.h"
#include "tests/gpu/gpu_test.h"

namespace warplens::test {
namespace {

using TrueFigures = GpuTest;

constexpr std::int64_t kMigratedBytes = 4 * (128 << 20);

bool traces_no_paging(const GpuRecording& recording) {
  return std::ranges::count(recording.profile().info.notices, "notice.no_paging", &Reason::id) > 0;
}

TEST_F(TrueFigures, AKernelThatWaitsForManagedMemoryIsBoundByPageFaults) {
  const GpuRecording recording =
      record_unchanged({"--depth", "counters"}, {program("true_figures"), "managed"});
  if (traces_no_paging(recording)) GTEST_SKIP() << "this machine does not trace page faults";
  const Kernel& kernel = recording.kernel("add_managed");
  EXPECT_EQ(kernel.faults.launches, 4);
  EXPECT_NEAR(static_cast<double>(kernel.faults.bytes), kMigratedBytes, 0.1 * kMigratedBytes);
  EXPECT_GT(kernel.faults.wait_ns, kernel.total_ns.value() / 2);
  EXPECT_EQ(speed_of_light(recording.measurement("add_managed"), nullptr).by, BoundBy::PageFaults);
}

TEST_F(TrueFigures, APrefetchIsACopyAndTheKernelWaitsForNothing) {
  const GpuRecording recording =
      record_unchanged({"--depth", "trace"}, {program("true_figures"), "prefetched"});
  if (traces_no_paging(recording)) GTEST_SKIP() << "this machine does not trace page faults";
  const TraceSummary& trace = recording.profile().trace;
  const auto prefetched = std::ranges::find(trace.paging, PagingCause::Requested, &PagingTotal::cause);
  ASSERT_NE(prefetched, trace.paging.end());
  EXPECT_EQ(prefetched->bytes, kMigratedBytes);
  EXPECT_GT(trace.split.value().copy_ns, 0);
  EXPECT_EQ(recording.kernel("add_managed").faults.launches, 0);
}

TEST_F(TrueFigures, AMatrixLoadIsARequestOfFourWavefronts) {
  const GpuRecording recording = record({"--depth", "counters"}, {program("true_figures"), "matrices"});
  EXPECT_EQ(recording.metric("load_matrices", Metric::SharedLoadRequests), 1000);
  EXPECT_EQ(
      analyze_memory(recording.measurement("load_matrices")).link(MemoryPath::SharedLoad).per_request->value,
      4);
  EXPECT_GE(recording.metric("load_matrices", Metric::MemoryThroughput),
            recording.metric("load_matrices", Metric::L2Throughput));
}

TEST_F(TrueFigures, StoredSectorsAreExactThoughTheirHitsVary) {
  const GpuRecording recording = record({"--depth", "counters"}, {program("true_figures"), "columns"});
  EXPECT_EQ(recording.metric("store_columns", Metric::GlobalStoreSectors), 4096 * 4096);
  EXPECT_EQ(recording.metric("store_columns", Metric::GlobalStoreSectorsPerRequest), 32);
  for (const Metric metric : {Metric::LocalLoadSectors, Metric::LocalStoreSectors}) {
    EXPECT_EQ(recording.metric("through_local", metric), 1024 * 8 * 64 * 4);
    EXPECT_EQ(recording.metric("store_columns", metric), 0);
    EXPECT_GT(recording.metric("recursing", metric), 0);
  }
}

TEST_F(TrueFigures, TheDoctorAsksCuptiAboutTheGpu) {
  EXPECT_NE(run_warplens({"doctor"}).out.find("CUPTI can read this GPU's counters"), std::string::npos);
}

}  // namespace
}  // namespace warplens::test
