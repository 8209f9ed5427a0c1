#include "collectors/inject/measure/instruments.h"

#include <algorithm>

#include "collectors/inject/clock.h"
#include "collectors/inject/measure/experiments.h"
#include "collectors/inject/measure/pc_sampling.h"
#include "collectors/inject/measure/pm_sampling.h"
#include "collectors/inject/measure/range_profiler.h"
#include "collectors/inject/measure/source_search.h"
#include "collectors/inject/trace/gpu_facts.h"
#include "collectors/wire/codec.h"
#include "core/names/demangle.h"
#include "core/names/short_names.h"

namespace warplens::inject {
namespace {

// Counting every instruction slows a kernel by up to this factor, the worst being a tight loop.
constexpr double kWorstCountingSlowdown = 1300;
constexpr double kCountedInstructionsPerNs = 0.7;
constexpr double kCountingBudgetNs = 4e9;
// Operation counts patch only arithmetic instructions, and far more lightly.
constexpr std::int64_t kLongestPatchedNs = 50 * kMillisecond;
// Shorter launches would give too few intervals to show a course.
constexpr std::int64_t kShortestSampledNs = 30'000;

int replays_for(std::int64_t duration_ns) {
  return duration_ns < 10 * kMillisecond ? 7 : 3;
}

bool counts_local_sectors(const wire::CounterRequest& request) {
  return request.id == "local_load_sectors" || request.id == "local_store_sectors";
}

std::vector<wire::Counter> count_in_passes(const Replayer& replayer, MetricPlan& plan) {
  RangeProfiler profiler(replayer.launch.context);
  profiler.configure(plan);
  for (std::size_t pass = 0; pass < plan.passes(); ++pass) {
    const StepTimer pass_timer("  pass");
    replayer.prepare();
    profiler.start_pass();
    replayer.run();
    profiler.stop_pass();
  }
  return profiler.evaluate(plan);
}

}  // namespace

TracingOff::TracingOff(Activity& activity, Spool& spool) : activity_(activity), spool_(spool) {
  const StepTimer timer("turning tracing off");
  activity_.flush();
  activity_.set_tracing(false);
}

TracingOff::~TracingOff() {
  const StepTimer timer("turning tracing on");
  if (const wire::Reason why = attempt([this] { activity_.set_tracing(true); })) spool_.notice(why);
}

std::int64_t time_replays(const Replayer& replayer, wire::Measured& result) {
  const std::vector<std::int64_t> first = replayer.time(1);
  if (first.empty()) throw Failure({"reason.replay_not_traced"});
  result.replay_durations = replayer.time(replays_for(first[0]));
  return first[0];
}

bool counters_unavailable(const wire::Reason& why) {
  return why.id == "reason.counters_refused" || why.id == "reason.counters_busy";
}

std::optional<double> counter_value(const std::vector<wire::Counter>& counters, std::string_view id) {
  for (const wire::Counter& counter : counters) {
    if (counter.id == id && !counter.missing) return counter.value;
  }
  return std::nullopt;
}

Instruments::Instruments(CUdevice device, Process& process, Activity& activity, Modules& modules)
    : device_(device), process_(process), activity_(activity), modules_(modules) {
  const StepTimer timer("starting the profiler");
  // This fails if it is called as early as the collector is loaded.
  CUpti_Profiler_Initialize_Params initialize{CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  WARPLENS_CHECKED(cuptiProfilerInitialize, &initialize);
  CUpti_Device_GetChipName_Params chip{CUpti_Device_GetChipName_Params_STRUCT_SIZE, nullptr,
                                       static_cast<std::size_t>(device)};
  WARPLENS_CHECKED(cuptiDeviceGetChipName, &chip);
  chip_ = chip.pChipName;
  wire::Gpu gpu = describe_gpu(device);
  gpu.chip = chip_;
  process_.spool.write(gpu);

  for (const wire::CounterRequest& request : process.settings.counters) {
    requests_[Counters::All].push_back(request);
    if (request.one_pass) requests_[Counters::OnePass].push_back(request);
  }
  requests_[Counters::Unpatched] = without_patching(process.settings.counters);
}

MetricPlan& Instruments::plan(Counters counters, LocalSectors local) {
  const std::pair key(counters, local);
  if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
  std::vector<wire::CounterRequest> requests = requests_[counters];
  if (local == LocalSectors::Omitted) std::erase_if(requests, counts_local_sectors);
  const auto planned = [&]() -> MetricPlan& {
    return plans_.try_emplace(key, chip_, CUPTI_PROFILER_TYPE_RANGE_PROFILER, requests).first->second;
  };
  MetricPlan& whole = planned();
  if (counters != Counters::OnePass || whole.passes() == 1) return whole;
  plans_.erase(key);
  requests = fit_into_one_pass(chip_, requests);
  return planned();
}

void Instruments::add_missing(std::vector<wire::Counter>& counters, const wire::Reason& why) const {
  for (wire::Counter& missing : missing_counters(process_.settings.counters, why)) {
    const auto same = [&](const wire::Counter& counter) { return counter.id == missing.id; };
    if (std::none_of(counters.begin(), counters.end(), same)) counters.push_back(std::move(missing));
  }
}

// The order is CUPTI's: each collector gives nothing, or wrong numbers, if one that comes later here is on.
void Instruments::measure(const Replayer& replayer, wire::Measured& result, bool minor) {
  const bool to_source = process_.settings.depth == wire::Depth::Source;
  const std::int64_t duration_ns = time_replays(replayer, result);
  run_experiments(replayer, replays_for(duration_ns), result);

  const TracingOff untraced(activity_, process_.spool);
  InstructionTable table;
  if (to_source) result.code.no_samples = attempt([&] { sample_stalls(replayer, duration_ns, table); });
  read_counters(replayer, duration_ns, result);
  if (minor) {
    result.no_activity = {"reason.minor_kernel"};
  } else {
    read_activity(replayer, duration_ns, result);
  }
  if (!to_source) return;
  count_instructions(replayer, duration_ns, table, result);
  result.code.attempted = true;
  result.code.vendor_library = modules_.is_from_vendor(replayer.launch.symbol);
  result.code.functions = table.take(modules_);
  send_cubins(result.code);
  send_runtime_source(result.code, replayer.launch.symbol);
}

void Instruments::run_experiments(const Replayer& replayer, int times, wire::Measured& result) {
  const wire::Settings& settings = process_.settings;
  if (const wire::Reason why = attempt([&] { result.blocks = log_blocks(replayer); }))
    process_.spool.notice(why);
  if (settings.cache_experiment)
    result.cache.skipped = attempt([&] { result.cache.points = vary_cache(replayer, times); });
  if (!settings.occupancy_experiment) return;
  result.occupancy.skipped = attempt([&] {
    for (const auto& module : modules_.holding(replayer.launch.symbol)) {
      if (module->facts.kernels.at(replayer.launch.symbol).reads_shared_size)
        throw Failure({"reason.depends_on_shared_size"});
    }
    result.occupancy.points = vary_occupancy(replayer, times);
  });
}

void Instruments::read_counters(const Replayer& replayer, std::int64_t duration_ns, wire::Measured& result) {
  const StepTimer timer("reading counters");
  const wire::Reason failure = attempt([&] {
    const Counters set = duration_ns <= kLongestPatchedNs ? Counters::All : Counters::Unpatched;
    if (replayer.launch.function_attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES) == 0) {
      result.counters = count_in_passes(replayer, plan(set, LocalSectors::Omitted));
      // The size leaves out a stack of unknown depth, so only the counted requests show that there were none.
      if (counter_value(result.counters, "local_load_requests") == 0 &&
          counter_value(result.counters, "local_store_requests") == 0) {
        for (const wire::CounterRequest& request : requests_[set]) {
          if (counts_local_sectors(request)) result.counters.push_back({request.id, 0});
        }
        return;
      }
    }
    result.counters = count_in_passes(replayer, plan(set));
  });
  if (counters_unavailable(failure)) throw Failure(failure);
  add_missing(result.counters, failure ? failure : wire::Reason{"reason.too_long_to_count"});
}

void Instruments::read_activity(const Replayer& replayer, std::int64_t duration_ns, wire::Measured& result) {
  result.no_activity = attempt([&] {
    if (duration_ns < kShortestSampledNs) throw Failure({"reason.too_short_to_sample"});
    if (!activity_plan_) activity_plan_.emplace(chip_, CUPTI_PROFILER_TYPE_PM_SAMPLING, activity_requests());
    result.activity = sample_activity(replayer, *activity_plan_, duration_ns);
  });
}

void Instruments::count_instructions(const Replayer& replayer, std::int64_t duration_ns,
                                     InstructionTable& table, wire::Measured& result) {
  result.code.no_counts = attempt([&] {
    const std::optional<double> instructions = counter_value(result.counters, "instructions");
    const double worst_ns = static_cast<double>(duration_ns) * kWorstCountingSlowdown;
    // A kernel that leaves the GPU mostly empty is slowed by the patches' latency, not by their number.
    const double likely_ns =
        std::max(instructions.value_or(worst_ns) / kCountedInstructionsPerNs, worst_ns / 20);
    if (std::min(worst_ns, likely_ns) > kCountingBudgetNs) throw Failure({"reason.too_long_to_count"});
    if (!instruction_counter_) {
      instruction_counter_.emplace(chip_, device_);
      counted_context_ = replayer.launch.context;
    }
    // CUPTI patches a kernel of a later context with the first one's addresses, and the kernel faults.
    if (counted_context_ != replayer.launch.context) throw Failure({"reason.second_context"});
    result.code.counted = instruction_counter_->count(replayer, instructions, table);
  });
}

void Instruments::forget_context(CUcontext context) {
  if (counted_context_ != context) return;
  // A later context may get the same handle.
  counted_context_ = nullptr;
  // Left configured for a context that is gone, CUPTI crashes the program as it exits.
  CUpti_SassMetricsUnsetConfig_Params unset{CUpti_SassMetricsUnsetConfig_Params_STRUCT_SIZE, nullptr,
                                            static_cast<std::uint32_t>(device_)};
  api.cuptiSassMetricsUnsetConfig(&unset);
}

void Instruments::send_runtime_source(const wire::Code& code, const std::string& symbol) {
  const wire::FunctionData* kernel = lacking_runtime_source(code, symbol);
  if (kernel == nullptr || !searched_cubins_.insert(kernel->cubin_crc).second) return;
  process_.spool.write(wire::SourceTexts{symbol, texts_that_may_define(kernel_base_name(demangle(symbol)))});
}

void Instruments::send_cubins(const wire::Code& code) {
  if (code.vendor_library) return;
  for (const wire::FunctionData& function : code.functions) {
    const auto module = modules_.with_crc(function.cubin_crc);
    if (module && module->image.size() < wire::kMaxFrameBytes / 2 &&
        sent_cubins_.insert(module->crc).second) {
      process_.spool.write(wire::Cubin{module->crc, module->image});
    }
  }
}

}  // namespace warplens::inject
