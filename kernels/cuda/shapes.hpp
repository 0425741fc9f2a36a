// The ways in which a program can be launched on the calling thread's GPU.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/executor.hpp"

namespace taumix::gpu {

/// Each window that is tried is this many times the one before.
inline constexpr u32 window_growth = 4;

struct Shape {
  const void* kernel = nullptr;
  u32 block_threads = 0;
  std::size_t shared_bytes = 0;
  u64 resident_pairs = 0;  // on the whole GPU; 0 if not even one block fits

  // Where a block runs one pair:
  u32 stamp_count = 0;
  u32 scratch_offset = 0;
  bool keeps_state_shared = false;

  u32 threads_per_pair() const { return stamp_count > 0 ? block_threads : 1; }
};

/// Those worth a trial, of the kind that `tuning` allows. Throws if there is none.
std::vector<Shape> shapes_for(const Program& program, u64 pairs, const Tuning& tuning);

}  // namespace taumix::gpu
