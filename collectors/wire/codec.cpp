#include "collectors/wire/codec.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

#include "collectors/wire/encoding.h"

namespace warplens::wire {
namespace {

constexpr std::size_t kHeaderBytes = 5;

struct ByteCount {
  void append(const char* /*bytes*/, std::size_t size) { total += size; }
  std::size_t total = 0;
};

struct Cursor {
  void append(const char* bytes, std::size_t size) { next = std::copy_n(bytes, size, next); }
  char* next;
};

// Every launch call waits for this. Room is made once, so that each field is one store.
void encode_as(std::size_t type, const Record auto& record, std::string& out) {
  ByteCount length;
  Encoder{length}.put(record);
  const std::size_t start = out.size();
  out.append(kHeaderBytes + length.total, '\0');
  Cursor cursor{&out[start]};
  Encoder encoder{cursor};
  encoder.put(static_cast<std::uint8_t>(type));
  encoder.put(static_cast<std::uint32_t>(length.total));
  encoder.put(record);
}

template <std::size_t Type>
bool decode_as(std::string_view payload, Frame& frame) {
  Decoder decoder{payload};
  const auto get_unless_older = [&](auto&... field) {
    return ((decoder.bytes.empty() || decoder.get(field)) && ...);
  };
  return std::apply(get_unless_older, frame.emplace<Type>().fields());
}

template <std::size_t... Types>
constexpr auto decoders(std::index_sequence<Types...> /*types*/) {
  return std::array{&decode_as<Types>...};
}

}  // namespace

void encode(const Frame& frame, std::string& out) {
  std::visit([&](const auto& record) { encode_as(frame.index(), record, out); }, frame);
}

Decoded decode(std::string_view bytes, Frame& frame) {
  static constexpr auto kDecoders = decoders(std::make_index_sequence<std::variant_size_v<Frame>>());
  using Status = Decoded::Status;
  Decoder header{bytes};
  std::uint8_t type = 0;
  std::uint32_t length = 0;
  if (!header.get(type) || !header.get(length)) return {Status::NeedMore};
  // No frame is empty, and zeros are what a crashed file system leaves.
  if (length == 0 || length > kMaxFrameBytes) return {Status::Damaged};
  if (length > header.bytes.size()) return {Status::NeedMore};
  if (type >= kDecoders.size()) return {Status::Unknown, kHeaderBytes + length};
  const bool whole = kDecoders.at(type)(header.bytes.substr(0, length), frame);
  return {whole ? Status::Whole : Status::Damaged, kHeaderBytes + length};
}

bool save_frame(const std::string& path, const Frame& frame) {
  std::string bytes(kSignature);
  encode(frame, bytes);
  std::ofstream file(path, std::ios::binary);
  return static_cast<bool>(file.write(bytes.data(), std::ssize(bytes)).flush());
}

std::optional<Frame> load_frame(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  Frame frame;
  if (!bytes.starts_with(kSignature) ||
      decode(std::string_view(bytes).substr(kSignature.size()), frame).status != Decoded::Status::Whole) {
    return std::nullopt;
  }
  return frame;
}

}  // namespace warplens::wire
