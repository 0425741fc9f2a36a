#pragma once

#include <boost/crc.hpp>
#include <string_view>

#include "taumix/portable.hpp"

namespace taumix {

/// CRC-64/XZ, which tells inputs apart and shows damage. Saved files depend on its values.
class Hasher {
 public:
  Hasher& add(u64 number) {
    crc_.process_bytes(&number, sizeof number);
    return *this;
  }
  Hasher& add_array(const auto& values) {
    crc_.process_bytes(values.data(), values.size() * sizeof(values[0]));
    return add(values.size());
  }
  Hasher& add_text(std::string_view text) { return add_array(text); }

  u64 value() const { return crc_.checksum(); }

 private:
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~u64{0}, ~u64{0}, true, true> crc_;
};

}  // namespace taumix
