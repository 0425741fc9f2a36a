#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "taumix/portable.hpp"

namespace taumix {

enum class Backend : u8 { Cpu, Cuda };

/// Where a rule's read-only arrays live. This class leaves them on the host, where the caller
/// keeps them alive; the GPU's subclass uploads them and owns the copies.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  virtual Backend backend() const { return Backend::Cpu; }

  template <class T>
  const T* place(const std::vector<T>& array) {
    return static_cast<const T*>(place_bytes(std::as_bytes(std::span(array))));
  }
  template <class T>
  const T* place(const std::vector<T>&& temporary) = delete;

 private:
  virtual const void* place_bytes(std::span<const std::byte> bytes) { return bytes.data(); }
};

}  // namespace taumix
