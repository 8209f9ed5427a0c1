#include "app/gui/shell/kernel_model.h"

#include <algorithm>
#include <tuple>

#include "app/gui/parts/text.h"
#include "core/advice/advice.h"
#include "core/analysis/run/kernel_names.h"
#include "core/analysis/run/overview.h"

namespace warplens::gui {
namespace {

QString kernel_tip(const KernelEntry& entry) {
  QStringList lines{tr("Launches: %1").arg(text(entry.launches, Unit::Count)),
                    tr("Total: %1").arg(text(entry.total_ns, Unit::Nanoseconds)),
                    tr("Median: %1").arg(text(entry.median_ns, Unit::Nanoseconds))};
  if (entry.outside) lines << text(msg("steps.outside"));
  if (!entry.measured) lines << tr("This kernel was only traced");
  if (!entry.floor.isEmpty()) lines << entry.floor;
  if (entry.finished) lines << "✓ " + tr("Near its floor");
  if (entry.saved_ns > 0) lines << tr("Could save %1").arg(text(entry.saved_ns, Unit::Nanoseconds));
  for (const QString& finding : entry.findings) lines << "▲ " + finding;
  return tooltip(entry.name, lines.join('\n'));
}

}  // namespace

KernelModel::KernelModel(Workspace& shared, QObject* owner) : QAbstractListModel(owner), workspace_(shared) {
  connect(&shared, &Workspace::changed, this, [this](Changes what) {
    if (what & (Change::Scope | Change::Findings)) load();
  });
  load();
}

void KernelModel::load() {
  beginResetModel();
  entries_.clear();
  static const Profile nothing;
  const Profile& profile = workspace_.profile() ? *workspace_.profile() : nothing;
  const auto all_ns = static_cast<double>(profile.own_kernel_time_ns());
  const auto add = [&](const Kernel& kernel, bool outside) {
    const Scope& scope = outside ? profile.whole().scope : profile.scope;
    entries_.push_back(
        {.id = kernel.id,
         .short_name = workspace_.short_name(kernel.id),
         .name = text(kernel.name),
         .launches = scope.shown(kernel.launches),
         .total_ns = kernel.total_ns ? std::optional(scope.shown(kernel.own_ns())) : std::nullopt,
         .median_ns = kernel.median_ns,
         .share = outside || all_ns <= 0 ? 0 : static_cast<double>(kernel.own_ns()) / all_ns,
         .outside = outside,
         .measured = !kernel.measurements.empty()});
  };
  for (const Kernel& kernel : profile.kernels) add(kernel, false);
  for (const Kernel* kernel : kernels_outside_steps(profile)) add(*kernel, true);
  any_measured_ = std::ranges::any_of(entries_, &KernelEntry::measured);
  add_findings();
  arrange();
  endResetModel();
}

void KernelModel::add_findings() {
  const Advice* advice = workspace_.advice();
  if (advice == nullptr) return;
  for (KernelEntry& each : entries_) {
    const KernelSummary* summary = advice->summary(each.id);
    each.finished = summary != nullptr && summary->finished();
    if (summary != nullptr && summary->headline) each.floor = text(*summary->headline);
    for (const Finding* finding : advice->findings_of(each.id)) {
      each.findings << text(finding->title);
      each.saved_ns =
          std::max(each.saved_ns, workspace_.profile()->scope.shown(finding->saved_ns.value_or(0)));
    }
  }
}

void KernelModel::arrange() {
  // What is half typed may not be an expression yet.
  const auto expression = KernelFilter::create(filter_.toStdString());
  shown_.clear();
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    const QString& name = entries_[at].name;
    if (name.contains(filter_, Qt::CaseInsensitive) ||
        entries_[at].short_name.contains(filter_, Qt::CaseInsensitive) ||
        (expression && expression->matches(name.toStdString()))) {
      shown_.push_back(at);
    }
  }
  std::stable_sort(shown_.begin(), shown_.end(),
                   [this](std::size_t a, std::size_t b) { return comes_before(entries_[a], entries_[b]); });
}

bool KernelModel::comes_before(const KernelEntry& a, const KernelEntry& b) const {
  if (a.outside != b.outside) return b.outside;
  switch (order_) {
    case Order::Median:
      return a.median_ns > b.median_ns;
    case Order::Launches:
      return a.launches > b.launches;
    case Order::Saving:
      return std::tie(a.saved_ns, a.total_ns) > std::tie(b.saved_ns, b.total_ns);
    case Order::Name:
      return a.short_name.compare(b.short_name, Qt::CaseInsensitive) < 0;
    default:
      return a.total_ns > b.total_ns;
  }
}

void KernelModel::set_order(Order chosen) {
  beginResetModel();
  order_ = chosen;
  arrange();
  endResetModel();
}

void KernelModel::set_filter(const QString& wanted) {
  beginResetModel();
  filter_ = wanted.trimmed();
  arrange();
  endResetModel();
}

int KernelModel::rowCount(const QModelIndex& above) const {
  return above.isValid() ? 0 : static_cast<int>(shown_.size());
}

QVariant KernelModel::data(const QModelIndex& at, int role) const {
  if (at.isValid() && role == Qt::DisplayRole) return entry(at).short_name;
  if (at.isValid() && role == Qt::ToolTipRole) return kernel_tip(entry(at));
  return {};
}

QModelIndex KernelModel::index_of(KernelId id) const {
  const auto found = std::ranges::find_if(shown_, [&](std::size_t at) { return entries_[at].id == id; });
  return found == shown_.end() ? QModelIndex() : index(static_cast<int>(found - shown_.begin()));
}

}  // namespace warplens::gui
