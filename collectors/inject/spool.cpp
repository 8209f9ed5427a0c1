#include "collectors/inject/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "collectors/inject/clock.h"
#include "collectors/wire/codec.h"

namespace warplens::inject {
namespace {

// Past this, a writer empties the buffer itself instead of waiting for the periodic flush.
constexpr std::size_t kSpoolBufferBytes = 16 << 20;

// Writing past `ulimit -f` would send the program a fatal signal.
bool within_file_limit(std::int64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || static_cast<rlim_t>(size) <= limit.rlim_cur;
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

void Spool::open(const std::string& folder) {
  const std::scoped_lock lock(file_mutex_);
  // The time puts the files in the order in which their processes started.
  std::string path = folder + "/" + std::to_string(now_ns()) + "-XXXXXX" + wire::kSpoolExtension;
  file_ = mkostemps(path.data(), static_cast<int>(std::strlen(wire::kSpoolExtension)), O_CLOEXEC);
  // The lock lasts as long as this process, which tells the recorder whether more may come.
  if (file_ >= 0) flock(file_, LOCK_EX);
  broken_ = file_ < 0 || !within_file_limit(wire::kSignature.size()) || !write_all(file_, wire::kSignature);
  size_ = wire::kSignature.size();
}

void Spool::write(const wire::Frame& frame) {
  std::unique_lock lock(buffer_mutex_);
  wire::encode(frame, buffer_);
  if (buffer_.size() < kSpoolBufferBytes) return;
  lock.unlock();
  flush();
}

void Spool::notice(const wire::Reason& why) {
  const std::scoped_lock lock(buffer_mutex_);
  if (notices_.insert(why.id).second) wire::encode(wire::Notice{why}, buffer_);
}

std::uint32_t Spool::name_id(std::string_view text) {
  const std::scoped_lock lock(buffer_mutex_);
  if (const auto known = names_.find(text); known != names_.end()) return known->second;
  const auto id = static_cast<std::uint32_t>(names_.size() + 1);
  names_.emplace(text, id);
  wire::encode(wire::Name{id, std::string(text)}, buffer_);
  return id;
}

void Spool::flush(std::string_view encoded) {
  const std::scoped_lock lock(file_mutex_);
  writing_.clear();
  {
    const std::scoped_lock buffer_lock(buffer_mutex_);
    writing_.swap(buffer_);
  }
  if (file_ < 0 || broken_ || closed_) return;
  size_ += std::ssize(writing_) + std::ssize(encoded);
  broken_ = !within_file_limit(size_) || !write_all(file_, writing_) || !write_all(file_, encoded);
}

void Spool::close() {
  write(wire::End{now_ns()});
  flush();
  const std::scoped_lock lock(file_mutex_);
  closed_ = true;
}

void Spool::abandon() const {
  if (file_ >= 0) ::close(file_);
}

bool Spool::broken() {
  const std::scoped_lock lock(file_mutex_);
  return broken_;
}

}  // namespace warplens::inject
