#include "collectors/inject/measure/chooser.h"

#include <algorithm>
#include <utility>

#include "collectors/inject/clock.h"
#include "core/names/demangle.h"

namespace warplens::inject {
namespace {

constexpr int kFirstKernels = 8;
constexpr int kTimedKernels = 64;
constexpr int kMostPostponements = 2;
// Kernels rise until together they cover this share of the time.
constexpr double kRisenShare = 0.9;
// The ranking is only as good as the few steps that it saw. So once those are measured, a few more rise.
constexpr double kSpareShare = 0.93;
constexpr double kMinorShare = 0.05;
constexpr std::size_t kMostPlacesMeasured = 2;
// A place that has come up this often is steady, whatever else the program is still starting.
constexpr std::int64_t kSteadyLaunches = 64;
constexpr std::int64_t kLeastRankedLaunches = 64;
constexpr std::int64_t kLeastTrialLaunches = 3;
// What a kernel costs to measure, with room for one that was chosen badly.
constexpr std::int64_t kKernelCostNs = 1250 * kMillisecond;

}  // namespace

Chooser::Chooser(const wire::Settings& settings, Spool& spool, const Budget& budget)
    : settings_(settings),
      spool_(spool),
      budget_(budget),
      pattern_(make_kernel_pattern(settings.kernel_pattern)) {}

Chooser::Kernel& Chooser::first_sight(const char* symbol) {
  Kernel& kernel = kernels_[symbol];
  const std::string name = demangle(symbol);
  kernel.name = spool_.name_id(symbol);
  kernel.eligible = pattern_.matches(name);
  for (const wire::WantedLaunch& launch : settings_.wanted) {
    if (launch.kernel == name) kernel.wanted.push_back(launch.ordinal);
  }
  by_name_id_[kernel.name] = &kernel;
  if (kernel.eligible) ++eligible_kernels_;
  start_up_launches_ = places_.launches();
  steady_ = false;
  return kernel;
}

std::int64_t Chooser::affordable_kernels() const {
  return settings_.budget_ns / kKernelCostNs;
}

// The heaviest kernels cost half as much again as the mean of those so far, and room must be kept for them.
// The last may begin just before the budget ends.
std::int64_t Chooser::launches_left() const {
  const std::int64_t spent_ns = budget_.spent_ns();
  const std::int64_t each_ns = 3 * spent_ns / (2 * std::max<std::int64_t>(measured_launches_, 1)) + 1;
  return std::max<std::int64_t>(settings_.budget_ns - spent_ns, 0) / each_ns + 1;
}

// By the settings, as one of the first, or to make up for an earlier launch.
bool Chooser::is_asked_for(Kernel& kernel, std::int64_t ordinal, Via via) {
  if (via != Via::Graph && std::exchange(kernel.retry, false)) return true;
  if (settings_.only_wanted) {
    const bool wanted = std::count(kernel.wanted.begin(), kernel.wanted.end(),
                                   via == Via::Graph ? wire::kInAnyGraph : ordinal) > 0;
    if (via != Via::Graph || !wanted) return wanted;
    kernel.among_first = true;
  }
  if (ordinal < settings_.skip) return false;
  if (!kernel.among_first) kernel.among_first = !pattern_.text.empty() || first_kernels_++ < kFirstKernels;
  return std::ssize(kernel.measured) < settings_.count && (*kernel.among_first || !kernel.measured.empty());
}

// Start-up ranks kernels differently from the steps that follow, so a budget that must be husbanded waits.
bool Chooser::has_risen(const Kernel& kernel, const Place& place) const {
  if (!kernel.risen || place.shape != kernel.risen->typical->shape) return false;
  if (!kernel.risen->uniform &&
      (place.runs == 0 || !take_alike(place.mean_ns(), kernel.risen->typical->mean_ns())))
    return false;
  if (steady_ || place.launches >= kSteadyLaunches) return true;
  return kernel.measured.empty() && (place.in_tight_loop || eligible_kernels_ <= affordable_kernels());
}

// A tuner tries shape after shape, each about as often, and then stays with the best. The trace may come too
// late to show that, since the winner's launches are short.
bool Chooser::has_settled(const Kernel& kernel) const {
  const Streak& streak = kernel.streak;
  const auto in_this_shape = [&](const Place* place) {
    return place != nullptr && place->shape == streak.shape;
  };
  return eligible_kernels_ <= affordable_kernels() && streak.longest_before >= kLeastTrialLaunches &&
         streak.length == 2 * streak.longest_before + 1 && !kernel.measured.empty() &&
         kernel.measured.size() <= kMostPlacesMeasured &&
         std::none_of(kernel.measured.begin(), kernel.measured.end(), in_this_shape);
}

// A launch far smaller than the typical one says nothing about it.
Chooser::Need Chooser::need_of(const Kernel& kernel, const Place& typical) {
  if (kernel.measured.size() >= kMostPlacesMeasured) return Need::None;
  Need need = Need::Any;
  for (const Place* place : kernel.measured) {
    const std::int64_t mean_ns = place != nullptr && place->runs > 0 ? place->mean_ns() : typical.mean_ns();
    if (place != nullptr && place->shape == typical.shape && take_alike(mean_ns, typical.mean_ns()))
      return Need::None;
    if (place != nullptr && place->total_ns > typical.total_ns) return Need::None;
    if (4 * mean_ns >= typical.mean_ns()) need = Need::Better;
  }
  return need;
}

// The layers of a first step repeat too, but not the kernels that hold most of the time so far.
bool Chooser::has_come_round() const {
  const std::int64_t since = places_.launches() - start_up_launches_;
  std::int64_t all_ns = 0;
  std::int64_t recurring_ns = 0;
  for (const auto& [symbol, kernel] : kernels_) {
    all_ns += kernel.total_ns;
    if (kernel.last_launch > start_up_launches_) recurring_ns += kernel.total_ns;
  }
  return since >= start_up_launches_ || (4 * since >= start_up_launches_ && 10 * recurring_ns >= 9 * all_ns);
}

bool Chooser::wants_timed(const Kernel& kernel, std::int64_t ordinal) {
  return ordinal == 0 && settings_.skip == 0 && settings_.rerun_pass < 0 && kernel.eligible &&
         timed_kernels_++ < kTimedKernels;
}

Chooser::Choice Chooser::consider(const char* symbol, const Dimensions& dimensions, Via via,
                                  const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  const auto known = kernels_.find(std::string_view(symbol));
  Choice choice{.first_sight = known == kernels_.end()};
  Kernel& kernel = choice.first_sight ? first_sight(symbol) : known->second;
  if (via == Via::Nothing) return choice;
  choice.ordinal = via == Via::Graph ? kernel.graph_launches++ : kernel.launches++;
  // A pause would spoil the tuner's timing, and most of what it tries is never launched again.
  if (via == Via::Trial && !settings_.only_wanted && settings_.skip == 0) return choice;

  const Place* place = via == Via::Graph ? places_.launch_in_graph(kernel.name, dimensions)
                                         : places_.launch(kernel.name, dimensions, caller);
  kernel.last_launch = places_.launches();
  if (!kernel.eligible) return choice;
  Streak& streak = kernel.streak;
  if (streak.shape != dimensions) streak = {dimensions, 0, std::max(streak.length, streak.longest_before)};
  ++streak.length;
  choice.new_to_graphs = via == Via::Graph && choice.ordinal == 0 && kernel.measured.empty();

  const bool free_to_choose = !settings_.only_wanted && choice.ordinal >= settings_.skip && place != nullptr;
  if (is_asked_for(kernel, choice.ordinal, via) ||
      (free_to_choose && (has_risen(kernel, *place) || has_settled(kernel)))) {
    choice.wish = Wish::Measure;
    choice.history = kernel.history;
    kernel.measured.push_back(place);
    ++measured_launches_;
    kernel.risen.reset();
  } else if (via == Via::Call && wants_timed(kernel, choice.ordinal)) {
    choice.wish = Wish::Time;
  }
  return choice;
}

void Chooser::try_again_without_replay(const std::string& symbol, const wire::Reason& why) {
  const std::scoped_lock lock(mutex_);
  Kernel& kernel = kernels_[symbol];
  kernel.retry = !kernel.history.unrepeatable;
  kernel.history.unrepeatable = why;
}

void Chooser::postpone(const std::string& symbol) {
  const std::scoped_lock lock(mutex_);
  Kernel& kernel = kernels_[symbol];
  kernel.retry = kernel.postponements++ < kMostPostponements;
}

bool Chooser::has_postponed() {
  const std::scoped_lock lock(mutex_);
  return std::any_of(kernels_.begin(), kernels_.end(), [](const auto& entry) { return entry.second.retry; });
}

bool Chooser::is_minor(const std::string& symbol) {
  const std::scoped_lock lock(mutex_);
  return kernels_[symbol].minor;
}

void Chooser::observe(const wire::KernelRun& run) {
  const std::scoped_lock lock(mutex_);
  places_.observe(run);
  if (const auto known = by_name_id_.find(run.name); known != by_name_id_.end())
    known->second->total_ns += run.end - run.start;
}

void Chooser::note_growth() {
  const std::scoped_lock lock(mutex_);
  start_up_launches_ = places_.launches();
  steady_ = false;
}

void Chooser::rank() {
  const std::scoped_lock lock(mutex_);
  // A step is no longer than start-up, which holds the first one.
  const std::int64_t launches = places_.launches();
  steady_ = has_come_round();
  std::vector<Weight> weights =
      places_.weigh(std::max({start_up_launches_, launches / 2, kLeastRankedLaunches}));
  std::erase_if(weights, [this](const Weight& weight) { return !by_name_id_.at(weight.kernel)->eligible; });
  double all_ns = 0;
  for (const Weight& weight : weights) all_ns += static_cast<double>(weight.total_ns);
  const auto kernels_within = [&](double share) {
    std::int64_t count = 0;
    for (double left_ns = share * all_ns; left_ns > 0 && count < std::ssize(weights); ++count)
      left_ns -= static_cast<double>(weights[count].total_ns);
    return count;
  };

  for (auto& [symbol, kernel] : kernels_) kernel.risen.reset();
  const std::int64_t needed = kernels_within(kRisenShare);
  const bool crowded = kFirstKernels + needed > affordable_kernels() && pattern_.text.empty();
  // Kernels that lack a measurement come before better ones of those that have one, and before the spare
  // ones.
  std::vector<Weight> later;
  bool waiting = false;
  // If the budget runs out, it must be the lightest that go without, wherever they come in the step.
  std::int64_t room = launches_left();
  for (std::int64_t index = 0, last = crowded ? kernels_within(kSpareShare) : needed; index < last; ++index) {
    const Weight& weight = weights[index];
    Kernel& kernel = *by_name_id_.at(weight.kernel);
    kernel.minor = crowded && static_cast<double>(weight.total_ns) < kMinorShare * all_ns;
    const Need need = need_of(kernel, *weight.typical);
    // With many kernels, one more than the share needs makes up for a close ranking.
    if (need == Need::Any && index <= needed) {
      if (room-- > 0) kernel.risen = weight;
      // One that ran once may never run again.
      waiting |= weight.typical->launches > 1;
    } else if (need != Need::None) {
      later.push_back(weight);
    }
  }
  if (waiting) return;
  for (const Weight& weight : later) by_name_id_.at(weight.kernel)->risen = weight;
}

}  // namespace warplens::inject
