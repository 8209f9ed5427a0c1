#include "core/analysis/run/kernel_names.h"

#include <memory>
#include <regex>
#include <set>

#include <re2/re2.h>

#include "core/analysis/callers/kernel_titles.h"

namespace warplens {
namespace {

// RE2 does the matching, since it walks a name once and needs no stack for it. The collector has only the
// standard library, so a pattern must be one that both accept.
Result<std::shared_ptr<const RE2>> compile_kernel_pattern(const std::string& pattern) {
  const auto refusal = [&](std::string cause) {
    if (cause.ends_with('.')) cause.pop_back();
    return fail(msg("error.bad_pattern", pattern, cause), msg("error.bad_pattern.remedy"));
  };
  auto expression = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!expression->ok()) return refusal(expression->error());
  try {
    const std::regex standard(pattern);
  } catch (const std::regex_error& error) {
    return refusal(error.what());
  }
  return expression;
}

// A report wraps a long name at its spaces, and within a word only where that word fills the line.
std::string on_one_line(const std::string& pattern) {
  if (pattern.find('\n') == std::string::npos) return pattern;
  static const RE2 trimmed_line(R"((\S(?:.*\S)?))");
  re2::StringPiece rest(pattern);
  std::string joined;
  std::string_view gap;
  for (std::string line; RE2::FindAndConsume(&rest, trimmed_line, &line);) {
    joined.append(gap).append(line);
    gap = line.find(' ') == std::string::npos ? kEllipsis : " ";
  }
  return joined.empty() ? pattern : joined;
}

// Whole, up to the end of a word, or with an ellipsis for its middle.
bool stands_for_title(std::string_view text, std::string_view title) {
  if (title == text || (title.starts_with(text) && title[text.size()] == ' ')) return true;
  const std::size_t cut = text.find(kEllipsis);
  return cut != std::string_view::npos && title.starts_with(text.substr(0, cut)) &&
         title.substr(cut).ends_with(text.substr(cut + kEllipsis.size()));
}

}  // namespace

std::map<KernelId, std::string> short_kernel_names(const Profile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.kernels.size());
  for (const Kernel& kernel : profile.kernels) names.push_back(kernel.name);
  names = short_kernel_names(names);
  std::map<KernelId, std::string> result;
  for (std::size_t i = 0; i < names.size(); ++i) result[profile.kernels[i].id] = std::move(names[i]);
  return result;
}

Result<KernelFilter> KernelFilter::create(const std::string& pattern) {
  KernelFilter filter;
  filter.pattern_.text = on_one_line(pattern);
  if (!filter.pattern_.worth_compiling()) return filter;
  if (auto compiled = compile_kernel_pattern(filter.text())) {
    filter.pattern_.search = [expression = std::move(*compiled)](std::string_view name) {
      return RE2::PartialMatch({name.data(), name.size()}, *expression);
    };
  } else if (!filter.pattern_.reads_as_name()) {
    return fail(compiled.error());
  }
  return filter;
}

bool KernelFilter::reads_as_title() const {
  static const RE2 form(R"( ·| #[\d…]|….*[:+]\d+$)");
  return RE2::PartialMatch(pattern_.text, form);
}

std::vector<const Kernel*> KernelFilter::select(const Profile& profile) const {
  std::set<KernelId> named;
  if (!pattern_.text.empty()) {
    for (const auto& [id, name] : short_kernel_names(profile)) {
      if (name == pattern_.text) named.insert(id);
    }
  }
  if (reads_as_title()) {
    for (const auto& [id, title] : kernel_titles(profile)) {
      if (stands_for_title(pattern_.text, title)) named.insert(id);
    }
  }
  std::vector<const Kernel*> chosen;
  for (const Kernel& kernel : profile.kernels) {
    if (named.empty() ? matches(kernel.name) : named.contains(kernel.id) || pattern_.found_in(kernel.name))
      chosen.push_back(&kernel);
  }
  return chosen;
}

}  // namespace warplens
