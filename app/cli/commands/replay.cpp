// `warplens replay`: runs a captured launch alone, perhaps with an edited kernel.
#include <cmath>
#include <memory>

#include <nlohmann/json.hpp>

#include "app/cli/command.h"
#include "app/cli/recording_options.h"
#include "collectors/replayer/program.h"
#include "collectors/replayer/wording.h"
#include "core/analysis/kernel/floor.h"
#include "core/model/output_file.h"
#include "core/report/document/plain_text.h"
#include "core/session/session.h"

namespace warplens::cli {
namespace {

using replayer::Checks;
using replayer::Difference;
using replayer::Replayed;

constexpr int kExitOutputDiffers = 1;

struct ReplayArguments {
  replayer::ReplayOptions options;
  RecordingArguments recording;
  std::string format = "text";
  double patience_s = 0;
};

nlohmann::ordered_json checks_json(const Checks& checks) {
  static constexpr std::array kPlaces = {"array", "padding", "variable", "elsewhere"};
  auto differences = nlohmann::ordered_json::array();
  for (const Difference& each : checks.differences) {
    const auto number = [&](bool known, auto value) {
      return known ? nlohmann::ordered_json(value) : nullptr;
    };
    const bool compared = each.typed && each.largest_error > 0;
    differences.push_back({{"place", kPlaces.at(static_cast<std::size_t>(each.place))},
                           {"parameter", number(each.parameter >= 0, each.parameter + 1)},
                           {"name", each.name},
                           {"elements", each.elements},
                           {"wrong", each.wrong},
                           {"index", each.index},
                           {"largest_error", number(compared, each.largest_error)},
                           {"expected", number(compared, each.expected)},
                           {"found", number(compared, each.found)}});
  }
  return {{"output", replayer::output_verdict(checks)},
          {"replays", checks.replays},
          {"wrong_replays", checks.wrong_replays},
          {"varies", checks.varies},
          {"differences", differences}};
}

std::optional<double> floor_in(const Profile& profile) {
  const Measurement* measurement = profile.kernels.empty() ? nullptr : profile.kernels[0].measurement();
  const std::optional<Floor> floor = measurement != nullptr ? floor_of(profile, *measurement) : std::nullopt;
  return floor ? std::optional(floor->ns) : std::nullopt;
}

std::string replay_result(const Replayed& replayed, const Profile& profile, const ReplayArguments& arguments,
                          const Context& context) {
  // A wrong kernel does other work, so its floor says nothing.
  const bool right = replayed.checks().right();
  const std::optional<double> floor = right ? floor_in(profile) : std::nullopt;
  std::vector<std::string> on_output;
  for (const Message& message : output_sentences(replayed, arguments.options.request.tolerance))
    on_output.push_back(context.text(message));
  const std::string on_time = context.text(time_sentence(replayed));
  const std::string on_floor =
      right ? context.text(floor_sentence(replayed, floor, profile.info.depth == "trace")) : "";
  if (arguments.format == "text") {
    std::string text;
    for (const std::string& sentence : on_output) text += doc::printable(sentence) + "\n";
    return text + on_time + "\n" + (right ? on_floor + "\n" : "");
  }

  nlohmann::ordered_json json = {{"kernel", replayed.outcome.kernel}};
  json.update(checks_json(replayed.checks()));
  json["time_ns"] = replayed.time_ns;
  json["original"] = checks_json(replayed.outcome.original);
  json["original"]["time_ns"] = replayed.change ? replayed.change->base_ns : replayed.time_ns;
  for (const char* key : {"speedup", "speedup_range", "floor_ns", "headroom"}) json[key] = nullptr;
  if (replayed.change && right) {
    json["speedup"] = 1 / replayed.change->ratio();
    json["speedup_range"] = {1 / replayed.change->high, 1 / replayed.change->low};
  }
  if (floor) json.update({{"floor_ns", *floor}, {"headroom", replayed.time_ns / *floor}});
  json["sentences"] = {{"output", on_output}, {"time", on_time}, {"floor", on_floor}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

int replay_over_ssh(const CLI::App& app, const ReplayArguments& arguments,
                    const recorder::RecordOptions& recording, const Context& context) {
  recorder::RemoteOptions remote = remote_options(app, arguments.recording, recording, context, {"--source"});
  remote.flags.push_back(arguments.options.request.capture);
  remote.command = arguments.options.source.flags;
  if (!arguments.options.source.file.empty()) remote.uploads["--source"] = arguments.options.source.file;
  const auto replayed = recorder::record_remotely(remote);
  if (!replayed) return context.refuse(replayed.error());
  // The far end has said why it saved no session.
  if (replayed->exit_status > kExitOutputDiffers) return kExitBadInput;
  if (replayed->failure) return context.refuse(*replayed->failure);
  context.say(msg("record.saved", recording.output.string()));
  return replayed->exit_status;
}

int run_replay(const CLI::App& app, ReplayArguments arguments, const Context& context) {
  replayer::ReplayOptions& options = arguments.options;
  options.source.flags = words_as_typed(app, "flags", context);
  options.request.patience_ns = static_cast<std::int64_t>(arguments.patience_s * 1e9);
  const std::filesystem::path capture = std::filesystem::path(options.request.capture) / "";
  options.recording = recording_options(arguments.recording, capture.parent_path(), context);
  if (app.count("--ssh") > 0) return replay_over_ssh(app, arguments, options.recording, context);

  std::vector<std::filesystem::path> inputs = {options.source.file, options.request.binary};
  for (const char* file :
       {wire::kCaptureLaunchFile, wire::kCaptureCodeFile, wire::kCaptureBeforeFile, wire::kCaptureAfterFile})
    inputs.push_back(capture / file);
  const InputHold held = hold_inputs(inputs);
  const auto replayed = replayer::replay(options);
  if (!replayed) return context.refuse(replayed.error());
  const auto session = Session::open(options.recording.output);
  if (!session) return context.refuse(session.error());
  if (const int status = context.emit(replay_result(*replayed, (*session)->profile(), arguments, context)))
    return status;
  if (!arguments.recording.no_summary) context.say(msg("record.saved", options.recording.output.string()));
  return replayed->checks().right() ? kExitSuccess : kExitOutputDiffers;
}

void add_dimensions(CLI::App& app, const char* name, std::array<std::uint32_t, 3>& dimensions,
                    const char* help) {
  const auto set = [&dimensions](const std::vector<std::uint32_t>& given) {
    dimensions.fill(1);
    std::ranges::copy(given, dimensions.begin());
  };
  app.add_option_function<std::vector<std::uint32_t>>(name, set, help)
      ->delimiter(',')
      ->expected(1, 3)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, INT32_MAX))
      ->type_name("X,Y,Z");
}

Action define_replay(CLI::App& app) {
  auto arguments = std::make_shared<ReplayArguments>();
  replayer::Request& request = arguments->options.request;
  replayer::SourceToCompile& source = arguments->options.source;
  app.add_option("folder", request.capture, "What `record --capture` saved")->required();
  auto* file = app.add_option("--source", source.file, "Compile this file, and run the kernel from it");
  app.add_option("flags", source.flags, "After --, flags for nvcc")->needs(file);
  app.add_option("--compile-commands", source.database,
                 "The compile_commands.json to take flags from; by default the nearest")
      ->needs(file);
  app.add_option("--binary", request.binary, "Run the kernel from this program, library or cubin")
      ->excludes(file);
  app.add_option("--kernel", request.kernel_pattern, "The kernel to run, if its name has changed");
  add_dimensions(app, "--grid", request.grid, "Launch this many blocks");
  add_dimensions(app, "--block", request.block, "Launch blocks of this many threads");
  app.add_option("--shared", request.dynamic_shared, "Bytes of dynamic shared memory")
      ->check(CLI::Range(0, 1 << 24));
  app.add_option("--tolerance", request.tolerance, "Allow floating-point results this relative error")
      ->check(number_within(0, 1));
  app.add_option("--type", request.element_type,
                 "The elements' type, where the kernel's name does not give it")
      ->check(CLI::IsMember({"float", "double", "half", "bfloat16", "int"}));
  app.add_option("--patience", arguments->patience_s,
                 "Seconds until a kernel counts as endless; by default 5, and 100 times the original")
      ->check(number_within(0, 1e6));
  app.add_option("--format", arguments->format, "How to print the result")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  add_session_options(app, arguments->recording);
  add_depth_option(app, arguments->recording);
  add_remote_options(app, arguments->recording);
  return [&app, arguments](const Context& context) { return run_replay(app, *arguments, context); };
}

Action define_replayer(CLI::App& app) {
  auto folder = std::make_shared<std::string>();
  app.group("")->add_option("folder", *folder)->required();
  return [folder](const Context& /*context*/) -> int { replayer::serve_request(*folder); };
}

const CommandRegistration kReplayCommand({"replay", "Run a captured launch alone, and check an edited kernel",
                                          25, define_replay});
const CommandRegistration kReplayerCommand({replayer::kProgramCommand, "", 26, define_replayer});

}  // namespace
}  // namespace warplens::cli
