#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "taumix/rule/portable.hpp"

namespace taumix {

/// CRC-64/XZ, which tells inputs apart and shows damage. Saved files depend on its values.
class Hasher {
 public:
  /// Goes on from the value of another.
  explicit Hasher(u64 so_far = 0) : remainder_(~so_far) {}

  Hasher& add_bytes(std::span<const std::byte> bytes);
  Hasher& add(u64 number) { return add_bytes(std::as_bytes(std::span(&number, 1))); }
  Hasher& add_array(const auto& values) {
    return add_bytes(std::as_bytes(std::span(values))).add(values.size());
  }
  Hasher& add_text(std::string_view text) { return add_array(text); }

  u64 value() const { return ~remainder_; }

 private:
  u64 remainder_;
};

}  // namespace taumix
