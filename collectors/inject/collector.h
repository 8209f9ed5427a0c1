// Subscribes to CUPTI, and passes each callback to the part that it concerns.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "collectors/inject/measure/measurer.h"
#include "collectors/inject/process.h"
#include "collectors/inject/stacks/call_sites.h"
#include "collectors/inject/trace/activity.h"
#include "collectors/inject/trace/calls.h"

namespace warplens::inject {

class Collector {
 public:
  explicit Collector(Process& process);
  // Once this has been called the collector must stay alive, even if it throws.
  void start();
  // As the process exits.
  void stop();

 private:
  struct WatchedCall {
    CallTraits traits;
    bool has_site = false;
    Allocations::Handler memory_handler = nullptr;
    std::string name;
    // Given on first use.
    std::atomic<std::uint32_t> name_id = 0;
  };

  struct CallingThread;

  static CallingThread& calling_thread();
  static void CUPTIAPI on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                   const void* data);
  void watch_calls(CUpti_CallbackDomain domain, std::vector<WatchedCall>& calls);
  void on_entry(const WatchedCall& call, const CUpti_CallbackData& data);
  void on_exit(WatchedCall& call, const CUpti_CallbackData& data);
  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data);
  void on_fatal_error(const CUpti_StateData& data);
  void start_paging();
  void describe_gpus();
  void flush_periodically();

  Process& process_;
  Activity activity_;
  CallSites sites_{process_};
  // Null when only tracing.
  std::unique_ptr<Measurer> measurer_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  // By callback id.
  std::vector<WatchedCall> driver_calls_;
  std::vector<WatchedCall> runtime_calls_;
  std::once_flag gpus_described_;
  std::once_flag paging_started_;

  std::mutex flusher_mutex_;
  std::condition_variable flusher_wake_;
  std::atomic<bool> stopped_ = false;
  std::thread flusher_;
};

}  // namespace warplens::inject
