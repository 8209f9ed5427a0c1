// This process's append-only file of frames. Any thread may write; memory stays bounded.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "collectors/wire/frames.h"

namespace warplens::inject {

class Spool {
 public:
  // Until then frames wait in memory, so that a process that never uses CUDA leaves no file.
  void open(const std::string& folder);
  void write(const wire::Frame& frame);
  // Writes a Notice, once for each id.
  void notice(const wire::Reason& why);
  // The number of a name, which is written the first time that it is asked for.
  std::uint32_t name_id(std::string_view text);
  // Frames that are `encoded` already follow straight into the file, so no launching thread waits for them.
  void flush(std::string_view encoded = {});
  // Writes the End frame. Whatever comes later is ignored.
  void close();
  // In a forked child, whose copy of the file would keep the parent's spool looking alive.
  void abandon() const;
  // The disk is full, or the file could not be made.
  bool broken();

 private:
  std::mutex buffer_mutex_;
  std::string buffer_;
  std::map<std::string, std::uint32_t, std::less<>> names_;
  std::set<std::string> notices_;

  // Taken before buffer_mutex_. While it is held for a write, other threads go on filling the buffer.
  std::mutex file_mutex_;
  std::string writing_;
  int file_ = -1;
  bool broken_ = false;
  bool closed_ = false;
  std::int64_t size_ = 0;
};

}  // namespace warplens::inject
