// Numbers and text as bytes, for files.

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace zermelo {

static_assert(std::endian::native == std::endian::little,
              "Files hold words as they are in memory.");

// Stored bytes are not what was written. The message completes "the file ...".
class Damage : public std::runtime_error {
 public:
  explicit Damage(const std::string& what = "is damaged") : std::runtime_error(what) {}
};

// XXH3, with 64 bits.
uint64_t Checksum(std::string_view bytes, uint64_t seed = 0);

// SHA-256, as 32 bytes.
std::string Sha256(std::string_view bytes);

template <typename T>
std::string_view AsBytes(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

// Numbers near 0 of either sign become small ones.
inline uint64_t ZigZag(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}
inline int64_t UnZigZag(uint64_t code) { return static_cast<int64_t>(code >> 1 ^ -(code & 1)); }

// LEB128: 7 bits to a byte from the lowest, with the top bit set in all but the last.
inline constexpr size_t kMostNumberBytes = 10;
// It moves `next` past them.
inline void PutNumber(uint64_t number, char*& next) {
  char* place = next;
  for (; number >= 0x80; number >>= 7) *place++ = static_cast<char>(number | 0x80);
  *place = static_cast<char>(number);
  next = place + 1;
}
inline void PutNumber(uint64_t number, std::string& bytes) {
  std::array<char, kMostNumberBytes> digits{};
  char* end = digits.data();
  PutNumber(number, end);
  bytes.append(digits.data(), end);
}
// Eight bytes.
inline void PutWord(uint64_t word, std::string& bytes) {
  bytes.append(AsBytes(std::span(&word, 1)));
}
// Its size as a number, and then itself.
inline void PutText(std::string_view text, std::string& bytes) {
  PutNumber(text.size(), bytes);
  bytes.append(text);
}

// Reads what those wrote. Throws Damage if it is not there.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  uint64_t Number() {
    uint64_t number = 0;
    for (size_t i = 0; i < rest_.size() && i < kMostNumberBytes; ++i) {
      const auto byte = static_cast<uint8_t>(rest_[i]);
      number |= uint64_t{byte & 0x7fU} << 7 * i;
      if (byte >= 0x80) continue;
      rest_.remove_prefix(i + 1);
      return number;
    }
    throw Damage();
  }
  uint64_t Word() {
    uint64_t word = 0;
    std::memcpy(&word, Bytes(sizeof(word)).data(), sizeof(word));
    return word;
  }
  std::string_view Text() { return Bytes(Number()); }
  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) throw Damage();
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace zermelo
