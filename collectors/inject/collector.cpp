#include "collectors/inject/collector.h"

#include <utility>

#include "collectors/inject/clock.h"
#include "collectors/inject/trace/gpu_facts.h"
#include "collectors/inject/trace/own_profiler.h"
#include "collectors/inject/trace/paging.h"

namespace warplens::inject {
namespace {

// Above the number of functions in either API, with room for years of growth.
constexpr std::size_t kMostCallbackIds = 2048;
constexpr auto kFlushPeriod = std::chrono::milliseconds(200);

// The runtime and the driver give these errors the same numbers. After one, the context is lost.
bool ended_by_fault(const CUpti_CallbackData& data) {
  const int status = *static_cast<const int*>(data.functionReturnValue);
  return status == CUDA_ERROR_ILLEGAL_ADDRESS || status == CUDA_ERROR_ASSERT ||
         (status >= CUDA_ERROR_HARDWARE_STACK_ERROR && status <= CUDA_ERROR_LAUNCH_FAILED);
}

}  // namespace

struct Collector::CallingThread {
  // A runtime call makes driver calls. Only the outermost is traced, and only one passes the turnstile.
  int traced_depth = 0;
  int held_depth = 0;
  int site_depth = 0;
  bool in_window = false;
  std::int64_t call_start = 0;
  Measurer::Ticket ticket;
};

// In a library that is loaded late, each use of a thread-local is a call to the loader. Once inlined, this
// would be repeated at each use of the result.
[[gnu::noinline]] Collector::CallingThread& Collector::calling_thread() {
  thread_local CallingThread thread;
  return thread;
}

Collector::Collector(Process& process)
    : process_(process),
      activity_(process,
                [this](wire::KernelRun& run) {
                  if (measurer_) measurer_->observe(run);
                }),
      driver_calls_(kMostCallbackIds),
      runtime_calls_(kMostCallbackIds) {
  if (process.settings.depth == wire::Depth::Trace && process.settings.capture_folder.empty()) return;
  if (api.lacking != nullptr) {
    process.spool.notice({"notice.too_old_to_measure", api.lacking});
  } else {
    measurer_ = std::make_unique<Measurer>(process, activity_);
  }
}

void Collector::start() {
  WARPLENS_CHECKED(cuptiSubscribe, &subscriber_, on_callback, this);
  watch_calls(CUPTI_CB_DOMAIN_DRIVER_API, driver_calls_);
  watch_calls(CUPTI_CB_DOMAIN_RUNTIME_API, runtime_calls_);
  std::vector<CUpti_CallbackId> resources;
  if (measurer_) {
    // Unless MODULE_PROFILED is subscribed, only the first kernel gets instruction counts.
    resources = {CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                 CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, CUPTI_CBID_RESOURCE_MODULE_PROFILED};
  }
  for (const CUpti_CallbackId id : CallSites::resource_callbacks()) resources.push_back(id);
  for (const CUpti_CallbackId id : resources)
    WARPLENS_CHECKED(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE, id);
  api.cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
  activity_.set_tracing(true);
  flusher_ = start_own_thread([this] { flush_periodically(); });
}

void Collector::stop() {
  // The program is exiting from a signal handler that interrupted a measurement, with our locks held.
  if (in_collector) return;
  in_collector = true;
  {
    const std::scoped_lock lock(flusher_mutex_);
    stopped_ = true;
  }
  flusher_wake_.notify_all();
  if (flusher_.joinable()) flusher_.join();
  // Another thread may be measuring, and the driver must not be shut down under it.
  std::unique_lock<std::mutex> measuring;
  if (measurer_) measuring = measurer_->stop();
  activity_.drain();
  process_.spool.close();
}

void Collector::watch_calls(CUpti_CallbackDomain domain, std::vector<WatchedCall>& calls) {
  for (CUpti_CallbackId id = 1; id < calls.size(); ++id) {
    const char* name = nullptr;
    if (api.cuptiGetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
    WatchedCall& call = calls[id];
    call.name = plain_call_name(name);
    call.traits = call_traits(name);
    call.has_site = call.traits.traced;
    call.traits.traced |= process_.settings.all_calls;
    call.traits.held &= measurer_ != nullptr;
    if (measurer_) call.memory_handler = Allocations::handler_for(name);
    if (!measurer_ && changes_graph(call.traits.role)) call.traits.role = CallRole::None;
    if (call.traits.traced || call.traits.held || call.traits.role != CallRole::None ||
        call.memory_handler != nullptr) {
      api.cuptiEnableCallback(1, subscriber_, domain, id);
    }
  }
}

void CUPTIAPI Collector::on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                     const void* data) {
  Collector& collector = *static_cast<Collector*>(self);
  const bool resource = domain == CUPTI_CB_DOMAIN_RESOURCE;
  // A forked child has a process of its own, and must not touch its parent's CUPTI.
  if (this_process() != &collector.process_) return;
  if (domain == CUPTI_CB_DOMAIN_STATE) {
    attempt([&] { collector.on_fatal_error(*static_cast<const CUpti_StateData*>(data)); });
    return;
  }
  if ((in_collector && !resource) || id >= kMostCallbackIds) return;
  const bool was_inside = std::exchange(in_collector, true);
  const wire::Reason failure = attempt([&] {
    if (resource) return collector.on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
    const auto& call_data = *static_cast<const CUpti_CallbackData*>(data);
    WatchedCall& call =
        (domain == CUPTI_CB_DOMAIN_DRIVER_API ? collector.driver_calls_ : collector.runtime_calls_)[id];
    if (call_data.callbackSite == CUPTI_API_ENTER) return collector.on_entry(call, call_data);
    collector.on_exit(call, call_data);
  });
  if (failure) collector.process_.spool.notice(failure);
  in_collector = was_inside;
}

void Collector::on_entry(const WatchedCall& call, const CUpti_CallbackData& data) {
  CallingThread& thread = calling_thread();
  const CallTraits& traits = call.traits;
  // The call that loaded the collector has an exit and no entry, so each entry leaves a mark.
  *data.correlationData = reinterpret_cast<std::uintptr_t>(&call);
  const bool outermost = traits.traced && thread.traced_depth++ == 0;
  if (outermost) {
    thread.call_start = now_ns();
    thread.in_window = process_.window.admit_call(data.correlationId, thread.call_start);
  }
  if (call.has_site && thread.site_depth++ == 0 && thread.in_window) sites_.enter(data.correlationId);
  if (!traits.held) return;
  if (thread.held_depth++ > 0) return;
  const std::uint64_t number = measurer_->enter(data.context);
  if (launches_work(traits.role)) {
    thread.ticket = {.entered = thread.call_start, .call = number};
    measurer_->before_launch(traits, data, thread.in_window && !stopped_, thread.ticket);
  }
  // Time spent at the turnstile or in measuring is not the call's.
  if (outermost) thread.call_start = now_ns();
}

void Collector::on_exit(WatchedCall& call, const CUpti_CallbackData& data) {
  CallingThread& thread = calling_thread();
  const CallTraits& traits = call.traits;
  if (*data.correlationData != reinterpret_cast<std::uintptr_t>(&call)) return;
  if (call.has_site && --thread.site_depth == 0) CallSites::leave();
  const bool leaves_turnstile = traits.held && --thread.held_depth == 0;
  const Finally leave([&] {
    if (leaves_turnstile) measurer_->leave();
  });
  if (traits.traced && --thread.traced_depth == 0 && thread.in_window) {
    if (call.name_id == 0) call.name_id = process_.spool.name_id(call.name);
    process_.spool.write(
        wire::Call{call.name_id, this_thread_id(), thread.call_start, now_ns(), data.correlationId});
  }
  if (traits.waits && ended_by_fault(data)) process_.spool.notice({"notice.gpu_fault"});
  if (traits.waits && runs_own_profiler()) process_.spool.notice({"notice.own_profiler"});
  if (leaves_turnstile && launches_work(traits.role)) measurer_->after_launch(traits, data, thread.ticket);
  if (traits.role == CallRole::ProfilerStart || traits.role == CallRole::ProfilerStop) {
    process_.window.set_profiler_started(traits.role == CallRole::ProfilerStart);
  }
  if (data.context != nullptr) std::call_once(gpus_described_, [this] { describe_gpus(); });
  if (traits.role == CallRole::MakeManaged) std::call_once(paging_started_, [this] { start_paging(); });
  if (measurer_ && traits.waits && thread.held_depth == 0 && !leaves_turnstile)
    measurer_->resume(data.context);
  if (!measurer_ || (call.memory_handler == nullptr && traits.role == CallRole::None)) return;

  const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
  if (call.memory_handler != nullptr && result == CUDA_SUCCESS &&
      measurer_->lab.allocations.handle(call.memory_handler, data.functionParams, data.context)) {
    measurer_->lab.chooser.note_growth();
  }
  if (changes_graph(traits.role) && result == CUDA_SUCCESS) measurer_->lab.graphs.follow(traits.role, data);
  // Each of those calls has the handle's place as its first parameter.
  if (traits.role == CallRole::LoadModule && result == CUDA_SUCCESS)
    measurer_->lab.modules.note_handle(**static_cast<CUmodule* const*>(data.functionParams));
  if (traits.role == CallRole::BeginCapture && result == CUDA_SUCCESS) measurer_->capture_changed(1);
  // A capture that was invalidated has ended all the same.
  if (traits.role == CallRole::EndCapture &&
      (result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
       result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)) {
    measurer_->capture_changed(-1);
  }
}

void Collector::on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  if (sites_.on_resource(id, data)) return;
  const auto* module = static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) measurer_->lab.modules.loaded(data.context, *module);
  if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING)
    measurer_->lab.modules.unloading(data.context, *module);
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) measurer_->forget_context(data.context);
}

// No callback follows this one, so nothing more is measured either.
void Collector::on_fatal_error(const CUpti_StateData& data) {
  activity_.abandon();
  const char* message = data.notification.message;
  process_.spool.notice(
      {"notice.cupti_failed", message != nullptr ? message : std::to_string(data.notification.result)});
}

// Only a program with managed memory pays for this, or hears that it is not to be had.
void Collector::start_paging() {
  if (process_.settings.no_paging) return;
  const MakingOwnThreads named;
  if (const wire::Reason why = attempt(start_tracing_paging))
    process_.spool.notice({"notice.no_paging", why.detail});
}

// The driver cannot be asked while it is loading the collector, so this waits for the first context.
void Collector::describe_gpus() {
  int count = 0;
  const wire::Reason failure = attempt([&] {
    WARPLENS_CHECKED(cuDeviceGetCount, &count);
    for (CUdevice device = 0; device < count; ++device) process_.spool.write(describe_gpu(device));
  });
  if (failure) process_.spool.notice(failure);
}

void Collector::flush_periodically() {
  std::unique_lock lock(flusher_mutex_);
  while (!flusher_wake_.wait_for(lock, kFlushPeriod, [this] { return stopped_.load(); })) {
    if (!measurer_) {
      activity_.flush();
    } else if (const std::unique_lock idle(measurer_->cupti_mutex, std::try_to_lock); idle) {
      activity_.flush();
      measurer_->lab.chooser.rank();
    }
    process_.spool.flush();
    if (measurer_ && process_.spool.broken()) measurer_->lab.given_up = true;
  }
}

}  // namespace warplens::inject
