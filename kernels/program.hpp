// A method with its start, compiled for the back ends. Nothing above this knows the rule's type.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "taumix/portable.hpp"
#include "taumix/random/draws.hpp"

namespace taumix {

class Script;

namespace cpu {
struct Moves;
struct Slot;
}  // namespace cpu

namespace gpu {
struct Launch;
using Kernel = void (*)(Launch);
}  // namespace gpu

struct Program {
  Draws draws;
  std::vector<u64> start;  // the bytes of the cells, padded to whole words
  u32 cell_count = 0;
  u32 unsettled = 0;        // how many cells of the start are unsettled
  u32 first_unsettled = 0;  // and where one is, if any

  std::function<u32(const void*)> count_unsettled;

  /// Applies up to that many moves to a slot, and says whether it has met.
  std::function<bool(const cpu::Moves&, u32, cpu::Slot&)> apply_moves;

  /// For two copies with a lag: puts the second back at the given start, and says whether they have
  /// met.
  std::function<bool(const void*, cpu::Slot&)> restart_y;

  /// For enumerations: takes one step as scripted, and says whether a method has met.
  std::function<bool(Move, Script&, void*)> follow_script;

  std::vector<std::byte> rule;  // the kernels' argument
  gpu::Kernel shared_memory_kernel = nullptr;
  gpu::Kernel global_memory_kernel = nullptr;
  gpu::Kernel window_kernel = nullptr;  // for Local methods

  std::size_t state_bytes() const { return start.size() * sizeof(u64); }
};

}  // namespace taumix
