// The options that `record` and `replay` share: the session to write, the depth, and the machine to run on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "collectors/recorder/recorder.h"
#include "collectors/recorder/remote.h"

namespace warplens::cli {

struct RecordingArguments {
  recorder::RecordOptions options;
  std::string output;
  std::string depth = "source";
  std::string progress = "auto";
  bool no_source = false;
  bool no_summary = false;
  recorder::RemoteOptions remote;
};

CLI::Validator number_within(double least, double most);

void add_session_options(CLI::App& app, RecordingArguments& arguments);
CLI::Option* add_depth_option(CLI::App& app, RecordingArguments& arguments);
void add_remote_options(CLI::App& app, RecordingArguments& arguments);

// The words of the positional option that ends the command line.
std::vector<std::string> words_as_typed(const CLI::App& app, const char* option, const Context& context);

// Without -o, the session is called after `name`.
recorder::RecordOptions recording_options(const RecordingArguments& arguments, const std::string& name,
                                          const Context& context);
// Passes on the options that were given, but for those that the caller rewrites.
recorder::RemoteOptions remote_options(const CLI::App& app, const RecordingArguments& arguments,
                                       const recorder::RecordOptions& options, const Context& context,
                                       const std::set<std::string>& rewritten);

}  // namespace warplens::cli
