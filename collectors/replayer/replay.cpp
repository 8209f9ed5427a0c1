#include "collectors/replayer/replay.h"

#include <algorithm>
#include <numeric>

#include "collectors/wire/codec.h"
#include "collectors/wire/encoding.h"
#include "core/analysis/run/kernel_names.h"
#include "core/model/scratch_folder.h"
#include "core/names/demangle.h"

namespace warplens::replayer {
namespace {

// Address space is laid out at random, so each process has a small chance of holding what the capture needs.
constexpr int kMostProcesses = 6;
constexpr std::int64_t kLeastPatienceNs = 5'000'000'000;
constexpr std::int64_t kSlowestEdit = 100;

Error to_error(const Refusal& refusal) {
  Message cause{refusal.id, {refusal.arguments.begin(), refusal.arguments.end()}};
  return {std::move(cause), msg(refusal.id + ".remedy")};
}

// The traced durations of the two kernels. The first launch is the session's, and tells its stream.
struct Durations {
  bool add(const wire::KernelRun& run) {
    const bool of_session = stream.value_or(run.stream) == run.stream;
    if (!stream) stream = run.stream;
    (of_session ? session : original).push_back(run.end - run.start);
    return of_session;
  }

  std::optional<std::uint32_t> stream;
  std::vector<std::int64_t> session;
  std::vector<std::int64_t> original;
};

// Without the first launch, around which the collector measured.
Kernel as_kernel(const std::vector<std::int64_t>& durations) {
  RunDurations run{.sample_ns = {durations.begin() + (durations.size() > 1 ? 1 : 0), durations.end()}};
  run.launches = std::ssize(run.sample_ns);
  run.total_ns = std::accumulate(run.sample_ns.begin(), run.sample_ns.end(), std::int64_t{0});
  std::vector<std::int64_t> sorted = run.sample_ns;
  std::ranges::sort(sorted);
  const ShapeSummary shape{.launches = run.launches,
                           .total_ns = run.total_ns,
                           .median_ns = sorted[sorted.size() / 2],
                           .runs = {run}};
  return {
      .launches = run.launches, .total_ns = run.total_ns, .median_ns = shape.median_ns, .shapes = {shape}};
}

Result<Replayed> replay_in_new_process(const Request& request, recorder::RecordOptions recording,
                                       const std::filesystem::path& folder) {
  std::error_code ignored;
  remove(folder / kOutcomeFile, ignored);
  if (auto asked = write_file(folder / kRequestFile, wire::to_bytes(request), Overwrite::Yes); !asked)
    return fail(asked.error());
  Replayed replayed;
  Durations durations;
  recording.keeps = [&](const wire::KernelRun& run) { return durations.add(run); };
  recording.review = [&](int status) -> Result<std::vector<Reason>> {
    const auto answer = read_file(folder / kOutcomeFile, wire::kMaxFrameBytes);
    if (!answer || !wire::from_bytes(*answer, replayed.outcome))
      return fail(to_error({"replay.ended", {std::to_string(status)}}));
    if (!replayed.outcome.refusal.id.empty()) return fail(to_error(replayed.outcome.refusal));
    if (durations.session.empty()) return fail(to_error({"replay.not_traced"}));
    return std::vector<Reason>{{replayed.checks().right() ? "notice.replayed" : "notice.replayed_wrongly"}};
  };
  const auto recorded = recorder::record(recording);
  if (!recorded) return fail(recorded.error());
  if (recorded->failure) return fail(*recorded->failure);

  const Kernel now = as_kernel(durations.session);
  replayed.time_ns = static_cast<double>(*now.median_ns);
  if (!durations.original.empty()) {
    const Kernel base = as_kernel(durations.original);
    replayed.change = change_per_launch({&base, &base.shapes[0]}, {&now, &now.shapes[0]}, 1);
    replayed.time_ns = replayed.change->now_ns;
  }
  return replayed;
}

}  // namespace

Result<Replayed> replay(const ReplayOptions& options) try {
  Request request = options.request;
  const auto filter = KernelFilter::create(request.kernel_pattern);
  if (!filter) return fail(filter.error());
  request.kernel_pattern = filter->text();
  const CapturedLaunch launch(request.capture);
  const auto scratch = ScratchFolder::create();
  if (!scratch) return fail(scratch.error());
  const std::filesystem::path& folder = (*scratch)->path();

  recorder::RecordOptions recording = options.recording;
  request.origin = request.binary.empty() ? request.capture : request.binary;
  if (!options.source.file.empty()) {
    request.origin = options.source.file;
    request.binary = folder / "changed.cubin";
    SourceToCompile source = options.source;
    source.kernel = request.kernel_pattern;
    const Compilation plan = plan_compilation(source, launch, request.binary);
    request.compile = plan.command;
    if (recording.status && !plan.database.empty())
      recording.status(msg("replay.flags_from", plan.database.string()));
  }
  if (request.patience_ns == 0) request.patience_ns = kLeastPatienceNs + kSlowestEdit * launch.waited_ns;

  recording.manifest.command = {recording.prefix / "bin/warplens", kProgramCommand, folder};
  recording.manifest.source_folders.push_back(launch.folder);
  wire::Settings& settings = recording.settings;
  settings.follow_profiler_calls = true;
  settings.patience_ns = request.patience_ns;
  settings.kernel_pattern =
      request.kernel_pattern.empty() ? kernel_base_name(demangle(launch.symbol)) : request.kernel_pattern;
  for (int process = 1;; ++process) {
    Result<Replayed> replayed = replay_in_new_process(request, recording, folder);
    if (replayed) return replayed;
    const std::string& cause = replayed.error().cause.id;
    if (cause == kProbeFailed && request.looks_for_unwritten) {
      request.looks_for_unwritten = false;
    } else if (cause != kAddressesTaken || process >= kMostProcesses) {
      return replayed;
    }
  }
} catch (const Refusal& refusal) {
  return fail(to_error(refusal));
}

}  // namespace warplens::replayer
