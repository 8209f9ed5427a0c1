// The command that compiles an edited source file into a cubin. Failures are thrown as Refusals.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "collectors/replayer/capture_file.h"

namespace warplens::replayer {

struct SourceToCompile {
  std::filesystem::path file;
  // A compile_commands.json or its folder; empty to look for one above the file.
  std::filesystem::path database;
  // They follow the database's, and so overrule them.
  std::vector<std::string> flags;
  // The request's pattern, which `replay` fills in.
  std::string kernel;
};

struct Compilation {
  std::vector<std::string> command;
  // Where the flags came from; empty if from the user alone.
  std::filesystem::path database;
};

// A header is compiled through a file that this writes beside `cubin`, and that asks for the kernel.
Compilation plan_compilation(const SourceToCompile& source, const CapturedLaunch& launch,
                             const std::filesystem::path& cubin);

}  // namespace warplens::replayer
