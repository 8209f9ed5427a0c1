// The names of a profile's kernels, as people want to read and choose them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/error.h"
#include "core/model/profile.h"
#include "core/names/kernel_pattern.h"
#include "core/names/short_names.h"

namespace warplens {

std::map<KernelId, std::string> short_kernel_names(const Profile& profile);

// What `--kernel REGEX` chooses. Neither time nor stack explodes, whatever the pattern and the name.
class KernelFilter {
 public:
  // An empty pattern matches every kernel.
  static Result<KernelFilter> create(const std::string& pattern);

  // The pattern, with the lines of a wrapped name joined.
  const std::string& text() const { return pattern_.text; }
  bool matches(std::string_view name) const { return pattern_.matches(name); }
  // Whether it has the form of a title, which means something only in the profile that gave it.
  bool reads_as_title() const;
  // In the profile's order. A kernel's short name in this profile chooses none that it only resembles.
  std::vector<const Kernel*> select(const Profile& profile) const;

 private:
  KernelFilter() = default;
  KernelPattern pattern_;
};

}  // namespace warplens
