// `warplens record`: runs a program and saves a session.
#include <iostream>
#include <memory>

#include "app/cli/command.h"
#include "app/cli/recording_options.h"
#include "app/cli/terminal.h"
#include "app/cli/titled_kernel.h"
#include "collectors/recorder/capture_folder.h"
#include "core/model/output_file.h"
#include "core/report/summary.h"
#include "core/session/session.h"

namespace warplens::cli {
namespace {

struct RecordArguments : RecordingArguments {
  std::string api = "work";
  std::string cache = "flush";
  std::string like;
  std::string capture;
  std::vector<std::string> experiments;
  double budget_s = 25;
  double patience_s = 2;
};

void add_choice_options(CLI::App& app, RecordArguments& arguments) {
  wire::Settings& settings = arguments.options.settings;
  const char* part = "Which part of the run to record";
  app.add_option("--nvtx", settings.nvtx_range, "Only what is launched while this NVTX range is open")
      ->group(part);
  app.add_flag("--profiler-calls", settings.follow_profiler_calls,
               "Only between cudaProfilerStart and cudaProfilerStop")
      ->group(part);
  app.add_option("--delay", arguments.options.delay_s, "Start after this many seconds")
      ->check(number_within(0, 1e6))
      ->group(part);
  app.add_option_function<double>(
         "--duration", [&](double value) { arguments.options.duration_s = value; },
         "Stop after this many seconds; the program goes on")
      ->check(number_within(0, 1e6))
      ->group(part);
  app.add_flag("--no-paging", settings.no_paging,
               "Leave out managed memory's page faults, which tracing makes slower")
      ->group(part);
  app.add_option("--api", arguments.api,
                 "API calls to trace: those that launch, copy, allocate or wait, or all")
      ->check(CLI::IsMember({"work", "all"}))
      ->capture_default_str()
      ->group(part);

  const char* launches = "Which launches to measure";
  app.add_option("--kernel", settings.kernel_pattern,
                 "Only kernels whose name matches this regular expression")
      ->group(launches);
  auto* skip = app.add_option("--skip", settings.skip, "Pass over this many launches of each kernel")
                   ->check(CLI::Range(0, 1'000'000'000))
                   ->group(launches);
  auto* count = app.add_option("--count", settings.count, "Measure this many launches of each kernel")
                    ->check(CLI::Range(1, 10'000))
                    ->capture_default_str()
                    ->group(launches);
  app.add_option("--like", arguments.like, "Measure the launches that this session measured")
      ->excludes(skip, count)
      ->group(launches);
  app.add_option("--budget", arguments.budget_s, "Start no measurement after this many seconds of measuring")
      ->check(number_within(0, 1e6))
      ->capture_default_str()
      ->group(launches);
  app.add_option("--patience", arguments.patience_s,
                 "Seconds to wait for a kernel before leaving it unmeasured")
      ->check(number_within(0, 1e6))
      ->capture_default_str()
      ->group(launches);
}

void add_measuring_options(CLI::App& app, RecordArguments& arguments) {
  recorder::RecordOptions& options = arguments.options;
  const char* how = "How to measure";
  add_depth_option(app, arguments)->group(how);
  app.add_flag("--stacks", options.settings.stacks, "Take call stacks at --depth trace too")->group(how);
  app.add_option("--metrics", options.extra_metrics, "More CUPTI metrics, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group(how);
  app.add_option("--cache", arguments.cache, "Flush L2 before each replay, or leave it warm")
      ->check(CLI::IsMember({"flush", "warm"}))
      ->capture_default_str()
      ->group(how);
  auto* experiment =
      app.add_option("--experiment", arguments.experiments,
                     "Time each measured launch at lower occupancy, or with a warm and a flushed L2")
          ->check(CLI::IsMember({"occupancy", "cache"}))
          ->delimiter(',')
          ->allow_extra_args(false)
          ->group(how);
  app.add_option("--repeat", options.repeat,
                 "Run the program this many times, to measure the noise between runs")
      ->check(CLI::Range(1, 1000))
      ->group(how);
  app.add_flag("--rerun", options.rerun, "Never replay a kernel: run the program once for each counter pass")
      ->excludes(experiment, "--like", "--capture")
      ->group(how);
}

Result<recorder::Recorded> record_over_ssh(const CLI::App& app, const RecordArguments& arguments,
                                           const recorder::RecordOptions& options, const Context& context) {
  recorder::RemoteOptions remote = remote_options(app, arguments, options, context, {"--like", "--kernel"});
  if (app.count("--kernel") > 0)
    remote.flags.insert(remote.flags.end(), {"--kernel", options.settings.kernel_pattern});
  remote.command = options.manifest.command;
  if (!arguments.like.empty()) remote.uploads["--like"] = arguments.like;
  return recorder::record_remotely(remote);
}

Result<recorder::RecordOptions> complete_options(const CLI::App& app, const RecordArguments& arguments,
                                                 const Context& context) {
  const std::vector<std::string> command = words_as_typed(app, "program", context);
  recorder::RecordOptions options = recording_options(arguments, command.front(), context);
  options.manifest.command = command;
  wire::Settings& settings = options.settings;
  if (!arguments.capture.empty() && settings.kernel_pattern.empty())
    return fail(msg("capture.needs_kernel"), msg("capture.needs_kernel.remedy"));
  auto pattern =
      pattern_for_collector(settings.kernel_pattern, arguments.like, options.output.parent_path(), context);
  if (!pattern) return fail(pattern.error());
  settings.kernel_pattern = std::move(*pattern);
  settings.all_calls = arguments.api == "all";
  settings.stacks = settings.stacks || settings.depth != wire::Depth::Trace;
  settings.warm_cache = arguments.cache == "warm";
  settings.occupancy_experiment = std::ranges::count(arguments.experiments, "occupancy") > 0;
  settings.cache_experiment = std::ranges::count(arguments.experiments, "cache") > 0;
  settings.budget_ns = static_cast<std::int64_t>(arguments.budget_s * 1e9);
  settings.patience_ns = static_cast<std::int64_t>(arguments.patience_s * 1e9);
  if (settings.depth == wire::Depth::Trace &&
      (options.rerun || !options.extra_metrics.empty() || !arguments.experiments.empty())) {
    return fail(msg("record.needs_depth"), msg("record.needs_depth.remedy"));
  }
  if (!arguments.like.empty()) {
    auto wanted = recorder::launches_measured_in(arguments.like);
    if (!wanted) return fail(wanted.error());
    settings.only_wanted = true;
    settings.wanted = std::move(*wanted);
  }
  return options;
}

// On standard error, since standard output is the program's.
Result<> print_closing_summary(const std::filesystem::path& path, const Context& context) {
  const auto session = Session::open(path);
  if (!session) return fail(session.error());
  const auto steady = (*session)->steady_profile();
  if (!steady) return fail(steady.error());
  const Profile& profile = **steady;
  for (const Reason& notice : profile.info.notices) context.say(notice.message());
  std::cerr << short_summary(profile, context.language, columns_of(STDERR_FILENO));
  context.say(msg(profile.kernels.empty() ? "record.saved_empty" : "record.saved", path.string()));
  return {};
}

int run_record(const CLI::App& app, const RecordArguments& arguments, const Context& context) {
  auto options = complete_options(app, arguments, context);
  if (!options) return context.refuse(options.error(), kExitRecorderFailed);
  std::vector<std::filesystem::path> inputs(options->manifest.command.begin(),
                                            options->manifest.command.end());
  const InputHold held = hold_inputs(app.count("--ssh") > 0 ? decltype(inputs)() : inputs);
  std::optional<recorder::CaptureFolder> capture;
  if (!arguments.capture.empty() && app.count("--ssh") == 0) {
    auto folder = recorder::CaptureFolder::create(arguments.capture, options->overwrite);
    if (!folder) return context.refuse(folder.error(), kExitRecorderFailed);
    options->settings.capture_folder = capture.emplace(std::move(*folder)).staging();
  }
  auto recorded = app.count("--ssh") > 0 ? record_over_ssh(app, arguments, *options, context)
                                         : recorder::record(*options);
  if (!recorded) return context.refuse(recorded.error(), kExitRecorderFailed);
  if (!recorded->failure && !arguments.no_summary) {
    if (const auto printed = print_closing_summary(options->output, context); !printed)
      recorded->failure = printed.error();
  }
  if (capture) {
    const Result<Message> saved = capture->finish(options->settings.kernel_pattern);
    if (saved) context.say(*saved);
    if (!saved && !recorded->failure) recorded->failure = saved.error();
  }
  if (!recorded->failure) return recorded->exit_status;
  // The program's own failure is never hidden behind ours.
  return context.refuse(*recorded->failure,
                        recorded->exit_status != 0 ? recorded->exit_status : kExitRecorderFailed);
}

Action define_record(CLI::App& app) {
  auto arguments = std::make_shared<RecordArguments>();
  app.add_option("program", arguments->options.manifest.command, "The program and its arguments")->required();
  app.positionals_at_end();
  add_session_options(app, *arguments);
  app.add_option(
      "--capture", arguments->capture,
      "Save the first launch that --kernel and --skip choose in this folder, for `warplens replay`");
  add_choice_options(app, *arguments);
  add_measuring_options(app, *arguments);
  add_remote_options(app, *arguments);
  return [&app, arguments](const Context& context) { return run_record(app, *arguments, context); };
}

const CommandRegistration kRecordCommand({"record", "Run a program and record its kernels", 0, define_record,
                                          kExitRecorderFailed});

}  // namespace
}  // namespace warplens::cli
