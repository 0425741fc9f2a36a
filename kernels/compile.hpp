// Makes a Program of a rule. Under nvcc that instantiates its kernels too, so a chain needs no CUDA
// code of its own.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "kernels/cpu/apply.hpp"
#include "kernels/program.hpp"
#include "taumix/rule.hpp"

#if defined(__CUDACC__) || defined(TAUMIX_CUDA_SHIM)
#define TAUMIX_COMPILES_KERNELS
#include "kernels/cuda/advance.cuh"
#endif

namespace taumix {

template <Method R>
Program compile_for_cpu(const R& rule, const std::vector<typename R::Cell>& start) {
  Program program;
  program.draws = rule.draws();

  const auto bytes = std::as_bytes(std::span(start));
  program.start.resize((bytes.size() + sizeof(u64) - 1) / sizeof(u64));
  std::memcpy(program.start.data(), bytes.data(), bytes.size());

  const auto cell_count = static_cast<u32>(start.size());
  for (u32 i = 0; i < cell_count; ++i) {
    if (is_unsettled<R>(i, start[i]) && program.unsettled++ == 0) program.first_unsettled = i;
  }
  program.apply_moves = [rule, cell_count](const cpu::Moves& moves, u32 count, cpu::Slot& slot) {
    return cpu::apply_moves(rule, cell_count, moves, count, slot);
  };
  return program;
}

/// The rule's arrays must have been placed in the memory of the back end that will run it.
template <Method R>
Program compile(const R& rule, const std::vector<typename R::Cell>& start) {
  Program program = compile_for_cpu(rule, start);
#ifdef TAUMIX_COMPILES_KERNELS
  static_assert(sizeof(R) <= gpu::max_rule_bytes, "keep large tables in Memory, not in the rule");
  const auto bytes = std::as_bytes(std::span(&rule, 1));
  program.rule.assign(bytes.begin(), bytes.end());
  program.shared_memory_kernel = gpu::advance<R, gpu::Storage::Shared>;
  program.global_memory_kernel = gpu::advance<R, gpu::Storage::Global>;
#endif
  return program;
}

}  // namespace taumix
