// Where and how pairs run. None of it changes a bit of the result.
#pragma once

#include <optional>
#include <string>

#include "taumix/detail/memory.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

class Cluster;

/// How a GPU runs a pair. Both give the same bits.
enum class GpuExecutor : u8 { Thread, Block };

struct Execution {
  std::optional<Backend> backend;       // by default, CUDA if a GPU is usable
  u32 threads = 0;                      // 0: as many as the process is allowed
  std::optional<GpuExecutor> executor;  // else a trial picks
  Cluster* cluster = nullptr;           // other processes that share the pairs
};

struct GpuStatus {
  bool usable = false;
  bool present = false;     // a GPU or a driver is there, usable or not
  std::string description;  // the GPU's name, or why there is none to use
  u32 count = 0;            // of all that CUDA shows this process, usable or not
};

/// Numbers past the last GPU begin again at the first.
GpuStatus gpu_status(u32 number = 0);

/// The vector instructions that the CPU back end chose for this machine, such as "AVX2".
std::string simd_target();

/// As many as the process's affinity, OMP_NUM_THREADS and a container's CPU quota allow.
u32 allowed_threads();

}  // namespace taumix
