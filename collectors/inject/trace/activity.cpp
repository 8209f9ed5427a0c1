#include "collectors/inject/trace/activity.h"

#include <algorithm>

#include "collectors/inject/clock.h"
#include "collectors/inject/trace/paging.h"
#include "collectors/wire/codec.h"

namespace warplens::inject {
namespace {

Activity* the_activity = nullptr;

wire::CopyKind copy_kind(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return wire::CopyKind::HostToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return wire::CopyKind::DeviceToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
      return wire::CopyKind::DeviceToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return wire::CopyKind::HostToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return wire::CopyKind::PeerToPeer;
    default:
      return wire::CopyKind::Other;
  }
}

wire::Memory memory_kind(unsigned int kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE:
      return wire::Memory::Pageable;
    case CUPTI_ACTIVITY_MEMORY_KIND_PINNED:
      return wire::Memory::Pinned;
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE:
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC:
    case CUPTI_ACTIVITY_MEMORY_KIND_ARRAY:
      return wire::Memory::Device;
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC:
      return wire::Memory::Managed;
    default:
      return wire::Memory::Unknown;
  }
}

template <typename Record>
wire::Copy copy_between(const Record& record) {
  return {copy_kind(record.copyKind), memory_kind(record.srcKind), memory_kind(record.dstKind)};
}

template <typename Record>
StreamNumbers::Key stream_of(const Record& record) {
  return {std::uint32_t{record.contextId}, std::uint32_t{record.streamId}};
}

StreamNumbers::Key key_of(CUcontext context, CUstream stream) {
  StreamNumbers::Key key;
  WARPLENS_CHECKED(cuptiGetContextId, context, &key.first);
  WARPLENS_CHECKED(cuptiGetStreamIdEx, context, stream, 0, &key.second);
  return key;
}

wire::Shape shape_of_record(const CUpti_ActivityKernel9& record) {
  const auto size = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return {{size(record.gridX), size(record.gridY), size(record.gridZ)},
          {size(record.blockX), size(record.blockY), size(record.blockZ)},
          record.registersPerThread,
          size(record.staticSharedMemory),
          size(record.dynamicSharedMemory),
          static_cast<std::int32_t>(record.sharedMemoryExecuted),
          record.localMemoryPerThread,
          record.clusterX * record.clusterY * record.clusterZ};
}

}  // namespace

Activity::Activity(Process& process, KernelObserver observer)
    : process_(process), observer_(std::move(observer)) {
  the_activity = this;
  // CUPTI's own clock differs by platform: under WSL it counts from boot.
  WARPLENS_CHECKED(cuptiActivityRegisterTimestampCallback,
                   [] { return static_cast<std::uint64_t>(now_ns()); });
  // Buffers are cleared as they come back, which keeps that work off the launching thread.
  std::uint8_t cleared = 1;
  std::size_t size = sizeof cleared;
  api.cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &cleared);
  WARPLENS_CHECKED(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
}

void Activity::set_tracing(bool on) {
  if (abandoned_) return;
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (on) {
      WARPLENS_CHECKED(cuptiActivityEnable, kind);
    } else {
      WARPLENS_CHECKED(cuptiActivityDisable, kind);
    }
  }
}

void Activity::flush() {
  if (abandoned_) return;
  api.cuptiActivityFlushAll(0);
  std::size_t dropped = 0;
  api.cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped);
  std::unique_lock lock(mutex_);
  const std::int64_t lost = static_cast<std::int64_t>(dropped) + std::exchange(unfinished_, 0);
  lock.unlock();
  if (lost > 0) process_.spool.write(wire::Dropped{lost});
}

void Activity::drain() {
  if (abandoned_) return;
  wait_until(500 * kMillisecond, [this] {
    flush();
    return buffers_.all_returned();
  });
  api.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  flush();
}

void Activity::claim_stream(CUcontext context, CUstream stream) {
  const StreamNumbers::Key key = key_of(context, stream);
  const std::scoped_lock lock(mutex_);
  own_streams_.insert(key);
}

std::uint32_t Activity::stream_number(std::uint32_t device, CUcontext context, CUstream stream) {
  StreamNumbers::Key key;
  attempt([&] { key = key_of(context, stream); });
  const std::scoped_lock lock(mutex_);
  return streams_.number(device, key);
}

std::vector<std::int64_t> Activity::take_replays(const std::string& symbol) {
  flush();
  const std::uint32_t name = process_.spool.name_id(symbol);
  const std::scoped_lock lock(mutex_);
  std::sort(replays_.begin(), replays_.end(), [](const auto& a, const auto& b) { return a.start < b.start; });
  std::vector<std::int64_t> durations;
  for (const wire::KernelRun& run : std::exchange(replays_, {})) {
    if (run.name == name) durations.push_back(run.end - run.start);
  }
  return durations;
}

std::optional<wire::Pause> Activity::take_extent() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(extent_, std::nullopt);
}

void CUPTIAPI Activity::give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  const std::span<std::uint8_t> lent = the_activity->buffers_.lend();
  *buffer = lent.data();
  *size = lent.size();
  *max_records = 0;
}

void CUPTIAPI Activity::take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                                    std::size_t size, std::size_t used) {
  Activity& self = *the_activity;
  std::int64_t covered_ns = 0;
  if (const wire::Reason why = attempt([&] { covered_ns = self.read_buffer(buffer, used); }))
    self.process_.spool.notice(why);
  if (buffer != nullptr) self.buffers_.take_back({buffer, size}, used, covered_ns);
}

// Later versions of each record only add members, so the oldest that we support reads them all.
std::int64_t Activity::read_buffer(std::uint8_t* buffer, std::size_t used) {
  const std::scoped_lock lock(mutex_);
  earliest_ = latest_ = 0;
  encoded_.clear();
  CUpti_Activity* record = nullptr;
  while (used > 0 && api.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      read_kernel(*reinterpret_cast<const CUpti_ActivityKernel9*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
      read_copy(copy, copy_between(copy));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
      const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record);
      read_copy(copy, copy_between(copy));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& set = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      read_copy(set, {wire::CopyKind::Memset, wire::Memory::Unknown, memory_kind(set.memoryKind)});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER) {
      read_paging(*record);
    }
  }
  if (!encoded_.empty()) process_.spool.flush(encoded_);
  return static_cast<std::int64_t>(latest_ - earliest_);
}

template <typename Record>
bool Activity::belongs_in_trace(const Record& record) {
  const std::uint64_t end = record.end;
  if (earliest_ == 0) earliest_ = record.start;
  latest_ = std::max({latest_, earliest_, end});
  if (own_streams_.contains(stream_of(record))) return false;
  if (!process_.window.admitted(record.correlationId)) return false;
  const bool finished = record.start != 0 && record.end >= record.start;
  if (!finished) {
    ++unfinished_;
    return false;
  }
  const wire::Pause span{static_cast<std::int64_t>(record.start), static_cast<std::int64_t>(end)};
  extent_ =
      extent_ ? wire::Pause{std::min(extent_->start, span.start), std::max(extent_->end, span.end)} : span;
  return true;
}

void Activity::read_kernel(const CUpti_ActivityKernel9& record) {
  const char* symbol = record.name != nullptr ? record.name : "";
  auto& [text, name] = names_[symbol];
  if (name == 0 || text != symbol) {
    text = symbol;
    name = process_.spool.name_id(text);
  }
  wire::KernelRun run{name,
                      static_cast<std::int64_t>(record.start),
                      static_cast<std::int64_t>(record.end),
                      record.deviceId,
                      record.streamId,
                      record.correlationId,
                      record.graphId != 0,
                      shape_of_record(record),
                      record.graphNodeId};
  if (belongs_in_trace(record)) {
    run.stream = streams_.number(run.device, stream_of(record));
    observer_(run);
    wire::encode(run, encoded_);
  } else if (run.start != 0 && own_streams_.contains(stream_of(record))) {
    replays_.push_back(run);
  }
}

// No call asks for it, so it belongs to the window by its time.
void Activity::read_paging(const CUpti_Activity& record) {
  const auto paging = paging_of(record);
  if (!paging || paging->start == 0 || paging->end < paging->start) return;
  if (process_.window.was_open(paging->start)) wire::encode(*paging, encoded_);
}

template <typename Record>
void Activity::read_copy(const Record& record, wire::Copy copy) {
  if (!belongs_in_trace(record)) return;
  copy.bytes = static_cast<std::int64_t>(record.bytes);
  copy.start = static_cast<std::int64_t>(record.start);
  copy.end = static_cast<std::int64_t>(record.end);
  copy.device = record.deviceId;
  copy.stream = streams_.number(copy.device, stream_of(record));
  copy.correlation = record.correlationId;
  copy.graph_node = record.graphNodeId;
  wire::encode(copy, encoded_);
}

}  // namespace warplens::inject
