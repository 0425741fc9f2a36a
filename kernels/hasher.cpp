// Eight bytes at a time, since a byte at a time would take as long as building a large graph does.
#include "kernels/hasher.hpp"

#include "taumix/detail/memory.hpp"

namespace taumix {
namespace {

/// Entry [k][b] is the remainder of the byte b followed by k zero bytes.
constexpr auto remainders = [] {
  constexpr u64 reflected_polynomial = 0xC96C5795D7870F42;
  std::array<std::array<u64, 256>, 8> table{};
  for (u64 byte = 0; byte < 256; ++byte) {
    u64 remainder = byte;
    for (auto& row : table) {
      for (int bit = 0; bit < 8; ++bit)
        remainder = remainder >> 1 ^ (remainder & 1) * reflected_polynomial;
      row[byte] = remainder;
    }
  }
  return table;
}();

}  // namespace

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
  for (u64 word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    word ^= std::exchange(remainder_, 0);
    for (u32 i = 0; i < 8; ++i) remainder_ ^= remainders[7 - i][word >> 8 * i & 0xFF];
  }
  for (const std::byte byte : bytes) {
    remainder_ = remainders[0][(remainder_ ^ std::to_integer<u64>(byte)) & 0xFF] ^ remainder_ >> 8;
  }
  return *this;
}

void Memory::add_to_hash(std::span<const std::byte> bytes) {
  hash_ = Hasher().add(hash_).add_array(bytes).value();
}

}  // namespace taumix
