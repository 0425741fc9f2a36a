// A rule with its layout, compiled for the back ends. Nothing above this knows the rule's type.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "taumix/detail/cpu/moves.hpp"
#include "taumix/detail/cuda/launch.hpp"
#include "taumix/detail/draws.hpp"
#include "taumix/detail/layout.hpp"

namespace taumix {

class Script;

/// An array of cells of any type, padded to whole words.
struct Cells {
  std::vector<u64> words;
  u32 count = 0;

  std::size_t bytes() const { return words.size() * sizeof(u64); }
};

/// All that is compiled for each rule, as plain functions. A chain alone has only the first.
struct RuleCode {
  void (*follow_script)(const void* rule, Move, Script&, void* cells, u32 count) = nullptr;
  u32 (*count_unsettled)(const void* cells, u32 count) = nullptr;
  cpu::Loops cpu;
  gpu::Kernels gpu;
};

struct Program {
  Draws draws;
  std::shared_ptr<const void> rule;
  std::size_t rule_bytes = 0;
  RuleCode code;

  std::function<Cells(const Starts&)> encode;
  std::function<Starts(const void* cells, u32 count)> decode;
  std::function<void(void* cells)> tidy;  // if the layout has one
  Cells start;
  bool takes_starts = true;  // until it has its start

  Program starting_at(const Starts& starts) && {
    if (std::exchange(takes_starts, false)) start = encode(starts);
    return std::move(*this);
  }
  u32 count_unsettled(const void* cells) const { return code.count_unsettled(cells, start.count); }
};

}  // namespace taumix
