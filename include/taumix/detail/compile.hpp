// Makes a Program of a rule. Under nvcc that instantiates its kernels too, so a chain needs no CUDA
// code of its own.
#pragma once

#include "taumix/detail/cpu/apply.hpp"
#include "taumix/detail/program.hpp"
#include "taumix/detail/script.hpp"

#if defined(__CUDACC__) || defined(TAUMIX_CUDA_SHIM)
#include "taumix/detail/cuda/block_kernel.cuh"
#endif

namespace taumix {

// What a rule is compiled for. The compiler picks the default, and so `compile` itself has one
// body.
struct CpuOnly {
  template <class R>
  static gpu::Kernels kernels() {
    return {};
  }
};

#if defined(__CUDACC__) || defined(TAUMIX_CUDA_SHIM)
using DefaultTarget = gpu::CpuAndGpu;
#else
using DefaultTarget = CpuOnly;
#endif

template <class Cell>
Cells erase_type(const std::vector<Cell>& cells) {
  const auto bytes = std::as_bytes(std::span(cells));
  Cells erased{std::vector<u64>((bytes.size() + 7) / 8), static_cast<u32>(cells.size())};
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(erased.words)).begin());
  return erased;
}

template <class Cell, class Value>
void set_layout(Program& program, const Layout<Cell, Value>& layout) {
  program.encode = [layout](const Starts& starts) {
    if constexpr (std::is_same_v<Value, Starts>) return erase_type(layout.encode(starts));
    if constexpr (std::is_same_v<Value, State>) return erase_type(layout.encode(starts.from));
  };
  program.decode = [layout](const void* cells, u32 count) {
    return Starts{layout.decode({static_cast<const Cell*>(cells), count})};
  };
  if (layout.tidy) program.tidy = [layout](void* cells) { layout.tidy(static_cast<Cell*>(cells)); };
}

/// A program that can only be enumerated, for which any rule will do.
template <Rule R, class Value>
Program compile_for_enumeration(const R& rule, const Layout<typename R::Cell, Value>& layout) {
  Program program{to_draws(rule.draws()), std::make_shared<const R>(rule), sizeof(R)};
  set_layout(program, layout);
  program.code.follow_script = [](const void* erased, Move move, Script& script, void* data,
                                  u32 count) {
    const CellArray cells{static_cast<R::Cell*>(data), count};
    take_step(*static_cast<const R*>(erased), move, cells, ScriptedWords(script));
  };
  return program;
}

/// The rule's arrays must have been placed in the memory of the back end that will run it.
template <class Target = DefaultTarget, Method R, class Value>
Program compile(const R& rule, const Layout<typename R::Cell, Value>& layout) {
  static_assert(HasSoundHooks<R>, "`hooks` must list exactly the optional members that a rule has");
  Program program = compile_for_enumeration(rule, layout);
  program.code.count_unsettled = [](const void* cells, u32 count) {
    const std::span watched(static_cast<const R::Cell*>(cells), watched_cells<R>(count));
    return static_cast<u32>(
        std::ranges::count_if(watched, [](auto cell) { return !R::settled(cell); }));
  };
  program.code.cpu = cpu::loops_for<R>();
  program.code.gpu = Target::template kernels<R>();
  return program;
}

/// Compiles a process that has one start, and whose cells are its state.
template <class View = Adjacency, Method R>
Program compile_process(const R& rule, std::vector<typename R::Cell> start) {
  Program program = compile(rule, padded<View>(plain_layout<typename R::Cell>()));
  if (View::is_padded) start.emplace_back();
  program.start = erase_type(start);
  program.takes_starts = false;
  return program;
}

/// Compiles a coupling of two copies that each have this layout.
template <class Target = DefaultTarget, Method R, class Cell>
Program compile_pair(const R& rule, const Layout<Cell>& one_copy) {
  return compile<Target>(rule, side_by_side(one_copy));
}

}  // namespace taumix
