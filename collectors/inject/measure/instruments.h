// Everything that measures on one GPU, and the order in which it must be used.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "collectors/inject/measure/instruction_counts.h"
#include "collectors/inject/measure/metric_plan.h"
#include "collectors/inject/replay/replayer.h"

namespace warplens::inject {

// Turns tracing off for a scope.
class TracingOff {
 public:
  TracingOff(Activity& activity, Spool& spool);
  TracingOff(const TracingOff&) = delete;
  TracingOff& operator=(const TracingOff&) = delete;
  ~TracingOff();

 private:
  Activity& activity_;
  Spool& spool_;
};

class Instruments {
 public:
  enum class Counters {
    All,
    // Without those that patch the kernel, as operation counts do.
    Unpatched,
    OnePass,
  };

  // Local memory's sectors take one of the slow passes to themselves, and few kernels have any.
  enum class LocalSectors { Counted, Omitted };

  Instruments(CUdevice device, Process& process, Activity& activity, Modules& modules);

  // Made on first use, since that takes tenths of a second.
  MetricPlan& plan(Counters counters, LocalSectors local = LocalSectors::Counted);
  // Adds the counters that a plan leaves out, as missing.
  void add_missing(std::vector<wire::Counter>& counters, const wire::Reason& why) const;

  // Fills in all that replays can give. A part that fails is stored as a failure, and the rest goes on.
  // A minor kernel is not followed over time, which saves a fifth of the cost.
  void measure(const Replayer& replayer, wire::Measured& result, bool minor);

  void forget_context(CUcontext context);

 private:
  void run_experiments(const Replayer& replayer, int times, wire::Measured& result);
  void read_counters(const Replayer& replayer, std::int64_t duration_ns, wire::Measured& result);
  void read_activity(const Replayer& replayer, std::int64_t duration_ns, wire::Measured& result);
  void count_instructions(const Replayer& replayer, std::int64_t duration_ns, InstructionTable& table,
                          wire::Measured& result);
  void send_cubins(const wire::Code& code);
  void send_runtime_source(const wire::Code& code, const std::string& symbol);

  CUdevice device_;
  Process& process_;
  Activity& activity_;
  Modules& modules_;
  std::string chip_;
  std::map<Counters, std::vector<wire::CounterRequest>> requests_;
  std::map<std::pair<Counters, LocalSectors>, MetricPlan> plans_;
  std::optional<MetricPlan> activity_plan_;
  std::optional<InstructionCounter> instruction_counter_;
  CUcontext counted_context_ = nullptr;
  std::set<std::uint32_t> sent_cubins_;
  std::set<std::uint32_t> searched_cubins_;
};

// Fills in the timed replays, and returns about how long one takes.
std::int64_t time_replays(const Replayer& replayer, wire::Measured& result);

// Whether no later launch would fare better.
bool counters_unavailable(const wire::Reason& why);

std::optional<double> counter_value(const std::vector<wire::Counter>& counters, std::string_view id);

}  // namespace warplens::inject
