// Where and how pairs run. None of it changes a bit of the result.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "taumix/memory.hpp"
#include "taumix/portable.hpp"

namespace taumix {

class Cluster;

/// How a GPU runs a pair. Both give the same bits.
enum class GpuExecutor : u8 { Thread, Block };

struct Execution {
  std::optional<Backend> backend;  // by default, CUDA if a GPU is usable
  u32 threads = 0;                 // 0: as many as the process is allowed
  u64 batch_pairs = 0;             // 0: as many as fit
  u64 step_budget = 0;             // steps per slot between reports; 0: what takes about 50 ms
  bool shared_memory = true;       // on the GPU, keep the state there if it fits
  std::optional<GpuExecutor>
      executor{};              // NOLINT(readability-redundant-member-init): else a trial picks
  Cluster* cluster = nullptr;  // other processes that share the pairs
};

/// How far a run has come.
struct Tally {
  u64 started = 0, finished = 0, steps = 0;
  u64 unsettled = 0;  // the cells that censored pairs had left; counted on the CPU only

  Tally& operator+=(const Tally& other) {
    started += other.started;
    finished += other.finished;
    steps += other.steps;
    unsettled += other.unsettled;
    return *this;
  }
};

/// Hears from a run about 20 times a second. It may throw to stop the run.
using Listener = std::function<void(const Tally&)>;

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
