// `warplens report`: the verdict, the findings and the numbers of one session.
#include "core/report/report.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "app/cli/command.h"
#include "app/cli/document_output.h"
#include "app/cli/import_flags.h"
#include "core/analysis/run/kernel_names.h"
#include "core/report/callers_report.h"
#include "core/session/timeline.h"

namespace warplens::cli {
namespace {

struct ReportArguments {
  std::filesystem::path file;
  std::string kernel;
  bool source = false;
  bool all = false;
  std::string by;
  bool whole_run = false;
  std::optional<double> from_s;
  std::optional<double> to_s;
  DocumentOutput output;
  ImportOptions import;
};

Result<Profile> profile_of_range(const Session& session, const ReportArguments& arguments,
                                 const Progress& progress) {
  constexpr double kLongestSeconds = 1e9;
  const double from_s = arguments.from_s.value_or(0);
  const double to_s = arguments.to_s.value_or(kLongestSeconds);
  const bool ordered = from_s >= 0 && from_s < to_s;
  if (!ordered) return fail(msg("steps.bad_range"));
  const auto in_ns = [&](double seconds) { return std::llround(std::min(seconds, kLongestSeconds) * 1e9); };
  auto profile = session.profile_between(in_ns(from_s), in_ns(to_s), progress);
  if (!profile || !profile->scope.stretches.empty()) return profile;
  const TimeWindow extent = session.timeline().extent();
  return fail(
      msg("steps.range_outside"),
      msg("steps.range_outside.remedy", Quantity{static_cast<double>(extent.from_ns), Unit::Nanoseconds},
          Quantity{static_cast<double>(extent.to_ns), Unit::Nanoseconds}));
}

int report_callers(const ReportArguments& arguments, const Session& session, Report report,
                   const Context& context) {
  const Grouping by = arguments.by == "operator" ? Grouping::Operator
                      : arguments.by == "line"   ? Grouping::Line
                                                 : Grouping::Range;
  std::optional<std::set<KernelId>> chosen;
  if (!arguments.kernel.empty()) {
    chosen.emplace();
    for (const Report::ScriptedKernel& kernel : report.scripted_kernels()) chosen->insert(kernel.totals->id);
  }
  const DocumentOutput& output = arguments.output;
  const std::string format = output.format();
  const bool for_scripts = format == "json" || format == "csv";
  const auto callers = callers_report(session, report.profile, {by, chosen, for_scripts},
                                      context.progress(msg("report.reading")));
  if (!callers) return context.refuse(callers.error());
  report.callers = &*callers;
  const std::string result = format == "json"  ? report_json(report)
                             : format == "csv" ? groups_csv(*callers)
                                               : output.written(callers_document(report, *callers));
  return context.emit(result, output.path, output.overwrite);
}

int run_report(const ReportArguments& arguments, const Context& context) {
  const DocumentOutput& output = arguments.output;
  const auto filter = KernelFilter::create(arguments.kernel);
  if (!filter) return context.refuse(filter.error());
  if (const auto writable = output.check({arguments.file}); !writable)
    return context.refuse(writable.error());
  const auto session =
      open_profile(arguments.file, arguments.import, context.progress(msg("report.reading")));
  if (!session) return context.refuse(session.error());

  const auto steady = (*session)->steady_profile();
  if (!steady) return context.refuse(steady.error());
  std::optional<Profile> range;
  if (arguments.from_s || arguments.to_s) {
    auto limited = profile_of_range(**session, arguments, context.progress(msg("report.reading")));
    if (!limited) return context.refuse(limited.error());
    range = std::move(*limited);
  }
  std::set<KernelId> chosen;
  for (const Kernel* kernel : filter->select((*session)->profile())) chosen.insert(kernel->id);
  // A kernel that was asked for by name is shown even if no step launches it.
  const bool whole = arguments.whole_run || std::ranges::none_of((*steady)->kernels, [&](const Kernel& each) {
                       return chosen.contains(each.id);
                     });
  const Profile& profile = range ? *range : whole ? (*session)->profile() : **steady;

  const Advice advice = advise(profile);
  Report report = whole_report(profile, advice, arguments.file.filename().string(), context.language);
  for (auto* kernels : {&report.kernels, &report.outside})
    std::erase_if(*kernels, [&](const Kernel* each) { return !chosen.contains(each->id); });
  report.everything = arguments.all || !arguments.kernel.empty();
  report.source = arguments.source;
  report.steady = *steady;
  if (report.kernels.empty() && !arguments.kernel.empty()) {
    return context.refuse(
        {msg("report.no_match", arguments.kernel, arguments.file.string()), msg("report.no_match.remedy")});
  }
  if (!arguments.by.empty()) return report_callers(arguments, **session, report, context);
  const std::string format = output.format();
  const std::string result = format == "json"  ? report_json(report)
                             : format == "csv" ? report_csv(report)
                                               : output.written(report_document(report));
  return context.emit(result, output.path, output.overwrite);
}

Action define_report(CLI::App& app) {
  const auto arguments = std::make_shared<ReportArguments>();
  app.add_option("file", arguments->file, "A session, or a file from another profiler")->required();
  app.add_option("--kernel", arguments->kernel, "Only the kernels whose name matches, each in detail")
      ->type_name("REGEX");
  app.add_flag("--source", arguments->source, "Add the source, annotated line by line");
  app.add_flag("--all", arguments->all, "Show every finding and kernel, not only the first few");
  app.add_option("--by", arguments->by, "Say which operator, line of yours or NVTX range launched the time")
      ->check(CLI::IsMember({"operator", "line", "range"}));
  auto* whole = app.add_flag("--whole-run", arguments->whole_run,
                             "Count start-up and the end too, not one steady step");
  app.add_option("--from", arguments->from_s, "Only what happens after this time")
      ->type_name("SECONDS")
      ->excludes(whole);
  app.add_option("--to", arguments->to_s, "Only what happens before this time")
      ->type_name("SECONDS")
      ->excludes(whole);
  arguments->output.add_options(app, {"text", "json", "csv", "markdown", "html"});
  add_import_flags(app, arguments->import);
  return [arguments](const Context& context) { return run_report(*arguments, context); };
}

const CommandRegistration kReportCommand({"report", "Say what limits each kernel, and what to change", 20,
                                          define_report});

}  // namespace
}  // namespace warplens::cli
