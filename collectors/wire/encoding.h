// Structs that name their fields, as little-endian bytes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace warplens::wire {

static_assert(std::endian::native == std::endian::little);

template <typename T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <typename T>
concept Record = requires(T value) {
  value.fields();
};

// Writes to a string, or to anything else that can append().
template <typename Out>
struct Encoder {
  explicit Encoder(Out& target) : out(target) {}

  Out& out;

  void put(Scalar auto value) { out.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    out.append(text.data(), text.size());
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) put(item);
  }
  template <Scalar T, std::size_t N>
  void put(const std::array<T, N>& items) {
    out.append(reinterpret_cast<const char*>(items.data()), sizeof items);
  }
  void put(const Record auto& record) {
    std::apply([this](const auto&... field) { (this->put(field), ...); }, record.fields());
  }
};

// Each get() says whether the bytes held a whole value.
struct Decoder {
  std::string_view bytes;

  bool get(Scalar auto& value) {
    if (bytes.size() < sizeof value) return false;
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
    return true;
  }
  bool get(bool& value) {
    std::uint8_t byte = 0;
    if (!get(byte)) return false;
    value = byte != 0;
    return true;
  }
  bool get(std::string& text) {
    std::uint32_t size = 0;
    if (!get(size) || size > bytes.size()) return false;
    text = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return true;
  }
  template <typename T>
  bool get(std::vector<T>& items) {
    std::uint32_t size = 0;
    if (!get(size)) return false;
    while (items.size() < size) {
      if (!get(items.emplace_back())) return false;
    }
    return true;
  }
  template <typename T, std::size_t N>
  bool get(std::array<T, N>& items) {
    for (T& item : items) {
      if (!get(item)) return false;
    }
    return true;
  }
  bool get(Record auto& record) {
    return std::apply([this](auto&... field) { return (this->get(field) && ...); }, record.fields());
  }
};

std::string to_bytes(const Record auto& record) {
  std::string bytes;
  Encoder{bytes}.put(record);
  return bytes;
}

bool from_bytes(std::string_view bytes, Record auto& record) {
  return Decoder{bytes}.get(record);
}

}  // namespace warplens::wire
