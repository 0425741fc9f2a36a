// Makes a Program of a rule. Under nvcc that instantiates its kernels too, so a chain needs no CUDA
// code of its own.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/cpu/apply.hpp"
#include "kernels/program.hpp"
#include "taumix/random/script.hpp"
#include "taumix/rule.hpp"

#if defined(__CUDACC__) || defined(TAUMIX_CUDA_SHIM)
#define TAUMIX_COMPILES_KERNELS
#include "kernels/cuda/advance.cuh"
#include "kernels/cuda/windows.cuh"
#endif

namespace taumix {

/// A program that can only be enumerated, for which any rule will do.
template <Rule R>
Program compile_for_enumeration(const R& rule, const std::vector<typename R::Cell>& start) {
  Program program;
  program.draws = rule.draws();
  program.cell_count = static_cast<u32>(start.size());

  const auto bytes = std::as_bytes(std::span(start));
  program.start.resize((bytes.size() + sizeof(u64) - 1) / sizeof(u64));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(program.start)).begin());

  program.follow_script = [rule, count = program.cell_count](Move move, Script& script,
                                                             void* data) {
    const CellArray cells{static_cast<typename R::Cell*>(data)};
    take_step(rule, move, cells, ScriptedWords(script));
    if constexpr (requires { rule.tidy(cells.data); }) rule.tidy(cells.data);
    return cpu::has_met<R>(cells.data, count);
  };
  return program;
}

/// The rule's arrays must have been placed in the memory of the back end that will run it.
template <Method R>
Program compile(const R& rule, const std::vector<typename R::Cell>& start) {
  Program program = compile_for_enumeration(rule, start);
  const u32 cell_count = program.cell_count;
  program.count_unsettled = [=](const void* cells) {
    u32 count = 0;
    for (u32 i = 0; i < cell_count; ++i) {
      count += u32{is_unsettled<R>(i, static_cast<const typename R::Cell*>(cells)[i])};
    }
    return count;
  };
  program.unsettled = program.count_unsettled(start.data());
  cpu::find_witness<R>(start.data(), cell_count, program.first_unsettled);
  program.apply_moves = [=, loop = cpu::loop_for<R>(cell_count)](const cpu::Moves& moves, u32 count,
                                                                 cpu::Slot& slot) {
    return loop(rule, cell_count, moves, count, slot);
  };
  if constexpr (TwoCopies<R>) {
    program.restart_y = [=](const void* cells, cpu::Slot& slot) {
      return cpu::end_lead(rule, cell_count, cells, slot);
    };
  }
#ifdef TAUMIX_COMPILES_KERNELS
  static_assert(sizeof(R) <= gpu::max_rule_bytes, "keep large tables in Memory, not in the rule");
  const auto bytes = std::as_bytes(std::span(&rule, 1));
  program.rule.assign(bytes.begin(), bytes.end());
  program.shared_memory_kernel = gpu::advance<R, gpu::Storage::Shared>;
  program.global_memory_kernel = gpu::advance<R, gpu::Storage::Global>;
  if constexpr (Local<R>) program.window_kernel = gpu::advance_in_windows<R>;
#endif
  return program;
}

}  // namespace taumix
