#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "taumix/rule/portable.hpp"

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

  /// Places a vector, and adds it to the hash, so that two models with other tables never merge.
  auto place(auto&& array) {
    // Padding and pointers differ from one process to the next, so such structs only count.
    using T = std::remove_cvref_t<decltype(array)>::value_type;
    const bool is_stable =
        std::is_arithmetic_v<T> ||
        (std::has_unique_object_representations_v<T> && alignof(T) < alignof(void*));
    const u64 count = array.size();
    add_to_hash(is_stable ? std::as_bytes(std::span(array)) : std::as_bytes(std::span(&count, 1)));
    return place_derived(std::forward<decltype(array)>(array));
  }
  u64 hash() const { return hash_; }

  /// Places a vector that follows from what is hashed already, in a form that may suit one back
  /// end.
  template <class T>
  const T* place_derived(const std::vector<T>& array) {
    return static_cast<const T*>(place_bytes(std::as_bytes(std::span(array))));
  }
  template <class T>
  const T* place_derived(std::vector<T>&& array) {
    return place_derived(keep(std::move(array)));
  }

  /// Keeps an object alive on the host for as long as this memory.
  template <class T>
  const T& keep(T object) {
    const auto kept = std::make_shared<const T>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

 private:
  void add_to_hash(std::span<const std::byte> bytes);
  virtual const void* place_bytes(std::span<const std::byte> bytes) { return bytes.data(); }

  std::vector<std::shared_ptr<const void>> kept_;
  u64 hash_ = 0;
};

}  // namespace taumix
