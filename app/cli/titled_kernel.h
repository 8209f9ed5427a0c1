// What a title such as "aten::mm #2" means to a recording, whose own callers are known only once it has
// ended.
#pragma once

#include <filesystem>
#include <string>

#include "app/cli/command.h"

namespace warplens::cli {

// Any pattern but a title is only put on one line. A title becomes its kernel's own name in `session`, or
// without one in the newest session of `folder`, and the user is told so.
Result<std::string> pattern_for_collector(const std::string& pattern, std::filesystem::path session,
                                          const std::filesystem::path& folder, const Context& context);

}  // namespace warplens::cli
