// The fake's CUPTI: callbacks, activity records, and counters that all read the number of threads that were
// launched during the last pass.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "collectors/inject/libraries.h"
#include "tests/collectors/inject/fake/fake.h"

namespace fake = warplens::fake;

namespace {

constexpr std::size_t kMetricsPerPass = 50;
constexpr std::uint64_t kSyntheticCopyNs = 1000;

union Record {
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
  CUpti_ActivityUnifiedMemoryCounter2 paging;
};

CUpti_CallbackFunc subscriber = nullptr;
void* subscriber_data = nullptr;
std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> enabled_callbacks;
std::atomic<std::uint32_t> last_correlation = 0;
thread_local std::uint32_t correlation = 0;

std::mutex activity_mutex;
std::set<CUpti_ActivityKind> enabled_kinds;
std::deque<Record> records;
CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
CUpti_TimestampCallbackFunc clock_of_tool = nullptr;
std::atomic<bool> finalized = false;
std::atomic<bool> slow_flush_wanted = false;
std::uint32_t traced_context = 1;
std::optional<std::uint32_t> traced_stream;
std::uint32_t stream_asked_for = 0;

std::size_t metrics_added = 0;
std::atomic<bool> counting = false;
std::atomic<bool> counts_each_kernel = false;
std::atomic<std::uint64_t> counted_threads = 0;

std::map<CUpti_CallbackId, const char*>& call_names() {
  static std::map<CUpti_CallbackId, const char*> names;
  return names;
}

void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (!finalized && enabled_callbacks.contains({domain, id})) subscriber(subscriber_data, domain, id, data);
}

std::uint32_t stream_id(CUstream stream) {
  return 7 + static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(stream));
}

// Work is traced if tracing was on when it was issued.
template <typename Fields>
std::function<void(std::uint64_t, std::uint64_t)> trace(Fields fields, CUpti_ActivityKind kind,
                                                        CUstream stream) {
  fields.kind = kind;
  fields.contextId = traced_context;
  fields.streamId = traced_stream.value_or(stream_id(stream));
  fields.correlationId = correlation;
  const std::scoped_lock issuing(activity_mutex);
  return [fields, traced = enabled_kinds.contains(kind)](std::uint64_t start, std::uint64_t end) mutable {
    fields.start = start;
    fields.end = end;
    const std::scoped_lock ending(activity_mutex);
    if (traced) std::memcpy(&records.emplace_back(), &fields, sizeof fields);
  };
}

}  // namespace

fake::CallNames::CallNames(std::initializer_list<std::pair<CUpti_CallbackId, const char*>> calls) {
  call_names().insert(calls.begin(), calls.end());
}

void fake::fail_fatally(const char* message) {
  CUpti_StateData data{};
  data.notification = {CUPTI_ERROR_UNKNOWN, message};
  call_back(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &data);
  finalized = true;
}

void fake::await_slow_flush() {
  slow_flush_wanted = true;
  slow_flush_wanted.wait(true);
}

void fake::trace_as(std::uint32_t context_id, std::optional<std::uint32_t> stream_id) {
  traced_context = context_id;
  traced_stream = stream_id;
}

std::uint32_t fake::stream_id_last_asked_for() {
  return stream_asked_for;
}

void fake::paged(CUpti_ActivityUnifiedMemoryCounterKind kind, std::uint32_t flags, std::uint64_t value,
                 std::uint64_t start, std::uint64_t end) {
  CUpti_ActivityUnifiedMemoryCounter2 record{CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, kind, value, start,
                                             end};
  record.flags = flags;
  const std::scoped_lock lock(activity_mutex);
  if (enabled_kinds.contains(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER))
    std::memcpy(&records.emplace_back(), &record, sizeof record);
}

std::uint64_t fake::timestamp() {
  if (clock_of_tool != nullptr) return clock_of_tool();
  if (std::getenv("FAKE_WSL") != nullptr)
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
}

bool fake::launches_block() {
  return counting && counts_each_kernel;
}

CUresult fake::watched_call(CUpti_CallbackId id, const void* parameters, const char* symbol,
                            const std::function<void()>& work) {
  CUresult result = CUDA_SUCCESS;
  std::uint64_t mark = 0;
  CUpti_CallbackData data{};
  data.callbackSite = CUPTI_API_ENTER;
  data.functionParams = parameters;
  data.functionReturnValue = &result;
  data.symbolName = symbol;
  data.context = handle<CUcontext>(1);
  data.correlationData = &mark;
  data.correlationId = ++last_correlation;
  call_back(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  correlation = data.correlationId;
  work();
  data.callbackSite = CUPTI_API_EXIT;
  call_back(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

void fake::module_loaded(std::string_view cubin) {
  CUpti_ModuleResourceData module{++last_correlation, cubin.size(), cubin.data()};
  CUpti_ResourceData data{};
  data.context = handle<CUcontext>(1);
  data.resourceDescriptor = &module;
  call_back(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
}

std::function<void(std::uint64_t, std::uint64_t)> fake::kernel_launched(const Kernel& kernel,
                                                                        const CUlaunchConfig& config,
                                                                        bool in_graph) {
  const std::uint64_t threads = std::uint64_t{config.gridDimX} * config.blockDimX;
  if (counting) counted_threads += threads;
  note_for_samplers(kernel, threads);
  CUpti_ActivityKernel9 record{};
  record.name = kernel.symbol;
  record.graphId = in_graph ? 1 : 0;
  record.gridX = static_cast<std::int32_t>(config.gridDimX);
  record.blockX = static_cast<std::int32_t>(config.blockDimX);
  record.gridY = record.gridZ = record.blockY = record.blockZ = 1;
  return trace(record, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, config.hStream);
}

void fake::copied(CUpti_ActivityMemcpyKind kind, std::size_t bytes) {
  CUpti_ActivityMemcpy5 record{};
  record.copyKind = static_cast<std::uint8_t>(kind);
  record.bytes = bytes;
  const std::uint64_t start = timestamp();
  trace(record, CUPTI_ACTIVITY_KIND_MEMCPY, nullptr)(start, start + kSyntheticCopyNs);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback, void* data) {
  subscriber = callback;
  subscriber_data = data;
  return fake::outcome(__func__);
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  const auto& names = call_names();
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || !names.contains(id)) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = names.at(id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t /*enable*/, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  enabled_callbacks.emplace(domain, id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext /*context*/, CUstream stream, std::uint8_t /*per_thread*/,
                               std::uint32_t* id) {
  *id = stream_asked_for = stream_id(stream);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetContextId(CUcontext /*context*/, std::uint32_t* id) {
  *id = 1;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  clock_of_tool = clock;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  const std::scoped_lock lock(activity_mutex);
  enabled_kinds.insert(kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  const std::scoped_lock lock(activity_mutex);
  enabled_kinds.erase(kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t /*flags*/) {
  if (slow_flush_wanted.exchange(false)) {
    slow_flush_wanted.notify_all();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  const std::scoped_lock lock(activity_mutex);
  while (!records.empty()) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t most_records = 0;
    request_buffer(&buffer, &size, &most_records);
    std::size_t used = 0;
    for (; !records.empty() && used + sizeof(Record) <= size; used += sizeof(Record)) {
      std::memcpy(buffer + used, &records.front(), sizeof(Record));
      records.pop_front();
    }
    complete_buffer(nullptr, 0, buffer, size, used);
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t used, CUpti_Activity** record) {
  std::uint8_t* next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + sizeof(Record);
  if (next >= buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* call) {
  call->pChipName = "FAKE100";
  return fake::outcome(__func__);
}

CUptiResult cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params* call) {
  metrics_added = call->numMetrics;
  return fake::outcome(__func__);
}

// A configuration has a byte for each metric.
CUptiResult cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params* call) {
  call->configImageSize = metrics_added;
  return fake::outcome(__func__);
}

CUptiResult cuptiProfilerHostGetNumOfPasses(CUpti_Profiler_Host_GetNumOfPasses_Params* call) {
  call->numOfPasses = 1 + call->configImageSize / kMetricsPerPass;
  return fake::outcome(__func__);
}

CUptiResult cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params* call) {
  call->counterDataSize = 1;
  return fake::outcome(__func__);
}

CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params* call) {
  counts_each_kernel = call->range == CUPTI_AutoRange;
  return fake::outcome(__func__);
}

CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params* /*call*/) {
  counting = true;
  counted_threads = 0;
  return fake::outcome(__func__);
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params* /*call*/) {
  counting = false;
  return fake::outcome(__func__);
}

CUptiResult cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params* call) {
  call->numTotalRanges = 1;
  return fake::outcome(__func__);
}

CUptiResult cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params* call) {
  for (std::size_t index = 0; index < call->numMetrics; ++index) {
    const bool unused = std::strstr(call->ppMetricNames[index], "mem_local") != nullptr &&
                        std::getenv("FAKE_STACK") == nullptr;
    call->pMetricValues[index] = unused ? 0 : static_cast<double>(counted_threads);
  }
  return fake::outcome(__func__);
}
