#include "app/cli/recording_options.h"

#include <unistd.h>

#include <cmath>
#include <iostream>

namespace warplens::cli {
namespace {

constexpr const char* kRemoteGroup = "On another machine";

// The options that the user gave, but for those that concern this machine.
std::vector<std::string> flags_for_remote_recorder(const CLI::App& app, Language language,
                                                   const std::set<std::string>& rewritten) {
  std::vector<std::string> words{"--no-summary", "--lang", std::string(language_code(language))};
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name();
    if (option->get_positional() || option->get_group() == kRemoteGroup || name == "--output" ||
        name == "--force" || rewritten.contains(name) || name == "--lang") {
      continue;
    }
    for (const std::string& value : option->results()) {
      if (option->get_items_expected_max() == 0) {
        words.emplace_back(name).append("=").append(value);
      } else {
        words.insert(words.end(), {name, value});
      }
    }
  }
  return words;
}

}  // namespace

CLI::Validator number_within(double least, double most) {
  // CLI::Range lets "nan" through, which is neither too small nor too large.
  const auto is_number = [](const std::string& text) {
    return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : "";
  };
  return CLI::Range(least, most) & CLI::Validator(is_number, "");
}

void add_session_options(CLI::App& app, RecordingArguments& arguments) {
  wire::Manifest& manifest = arguments.options.manifest;
  app.add_option("-o,--output", arguments.output, "The session to write; by default a new NAME-N.warplens");
  add_force_flag(app, arguments.options.overwrite);
  app.add_option("--label", manifest.label, "A name for this run");
  app.add_flag("--anonymize", manifest.anonymize, "Store no user name, host name or absolute path");
  app.add_flag("--no-source", arguments.no_source, "Leave the source files out");
  app.add_option("--source-folder", manifest.source_folders,
                 "Look here for source files that have moved since the build")
      ->allow_extra_args(false);
  app.add_option("--progress", arguments.progress,
                 "Show progress on a terminal, as lines for another program, or not at all")
      ->check(CLI::IsMember({"auto", "lines", "none"}))
      ->capture_default_str();
}

CLI::Option* add_depth_option(CLI::App& app, RecordingArguments& arguments) {
  return app
      .add_option("--depth", arguments.depth,
                  "Times only, hardware counters too, or also stalls and counts by line")
      ->check(CLI::IsMember({"trace", "counters", "source"}))
      ->capture_default_str();
}

void add_remote_options(CLI::App& app, RecordingArguments& arguments) {
  recorder::RemoteOptions& remote = arguments.remote;
  auto* host = app.add_option("--ssh", remote.host, "Record on this host, and bring the session back")
                   ->group(kRemoteGroup);
  for (CLI::Option* option :
       {app.add_option("--remote-folder", remote.folder,
                       "The folder to run in there; by default the home folder"),
        app.add_option("--remote-setup", remote.setup, "A command to run first, such as 'module load cuda'"),
        app.add_option("--remote-build", remote.build, "A command that builds the program there"),
        app.add_option("--launcher", remote.launcher,
                       "What starts the recorder there, such as 'srun --gpus 1'"),
        app.add_flag("--copy-recorder", remote.copy_recorder,
                     "Copy the recorder to ~/.cache/warplens there, and use it")}) {
    option->needs(host)->group(kRemoteGroup);
  }
  // Hidden: the far end of --ssh leaves the summary to this end, which knows the session's real name.
  app.add_flag("--no-summary", arguments.no_summary)->group("");
}

// CLI11 reads a word like "[a,b]" as a list, so the words are taken from the end of our own.
std::vector<std::string> words_as_typed(const CLI::App& app, const char* option, const Context& context) {
  const std::vector<std::string>& words = context.words;
  const auto count = std::ranges::count(app.parse_order(), app.get_option(option));
  return {words.end() - std::min(count, std::ssize(words)), words.end()};
}

recorder::RecordOptions recording_options(const RecordingArguments& arguments, const std::string& name,
                                          const Context& context) {
  recorder::RecordOptions options = arguments.options;
  options.prefix = context.prefix;
  options.output = recorder::output_path(arguments.output, name);
  options.manifest.embed_sources = !arguments.no_source;
  options.settings.depth = arguments.depth == "trace"      ? wire::Depth::Trace
                           : arguments.depth == "counters" ? wire::Depth::Counters
                                                           : wire::Depth::Source;
  if (arguments.progress == "lines") {
    options.status = [&context](const Message& status) {
      std::cerr << "warplens-progress: " + context.text(status) + "\n";
    };
  } else if (arguments.progress == "auto" && isatty(STDERR_FILENO) != 0) {
    // Whole lines, because the program writes to the same terminal.
    options.status = [&context](const Message& status) { context.say(status); };
  }
  return options;
}

recorder::RemoteOptions remote_options(const CLI::App& app, const RecordingArguments& arguments,
                                       const recorder::RecordOptions& options, const Context& context,
                                       const std::set<std::string>& rewritten) {
  recorder::RemoteOptions remote = arguments.remote;
  remote.verb = app.get_name();
  remote.flags = flags_for_remote_recorder(app, context.language, rewritten);
  remote.output = options.output;
  remote.overwrite = options.overwrite;
  remote.prefix = options.prefix;
  return remote;
}

}  // namespace warplens::cli
