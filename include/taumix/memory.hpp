#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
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
  const T* place(std::vector<T>&& array) {
    return place(keep(std::move(array)));
  }

  /// Keeps an object alive on the host for as long as this memory.
  template <class T>
  const T& keep(T object) {
    const auto kept = std::make_shared<const T>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

 private:
  virtual const void* place_bytes(std::span<const std::byte> bytes) { return bytes.data(); }

  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace taumix
