#include "app/cli/titled_kernel.h"

#include "core/analysis/run/kernel_names.h"
#include "core/session/session.h"

namespace warplens::cli {
namespace {

std::filesystem::path newest_session_in(const std::filesystem::path& folder) {
  std::pair<std::filesystem::file_time_type, std::filesystem::path> newest{
      std::filesystem::file_time_type::min(), {}};
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", error)) {
    if (entry.path().extension() == ".warplens" && entry.is_regular_file(error))
      newest = std::max(newest, {entry.last_write_time(error), entry.path().lexically_normal()});
  }
  return newest.second;
}

}  // namespace

Result<std::string> pattern_for_collector(const std::string& pattern, std::filesystem::path session,
                                          const std::filesystem::path& folder, const Context& context) {
  const auto filter = KernelFilter::create(pattern);
  if (!filter) return fail(filter.error());
  if (!filter->reads_as_title()) return filter->text();
  if (session.empty()) session = newest_session_in(folder);
  if (session.empty()) return fail(msg("record.title_without_session", pattern), msg("record.title.remedy"));
  const auto earlier = Session::open(session);
  if (!earlier) return fail(earlier.error());
  const Profile& profile = (*earlier)->profile();
  const std::vector<const Kernel*> kernels = filter->select(profile);
  if (kernels.size() != 1) {
    return fail(msg("record.title_of_no_one_kernel", pattern, kernels.size(), session.string()),
                msg("record.title.remedy"));
  }
  context.say(msg("record.title_found", pattern, session.string(),
                  short_kernel_names(profile).at(kernels.front()->id)));
  return kernels.front()->name;
}

}  // namespace warplens::cli
