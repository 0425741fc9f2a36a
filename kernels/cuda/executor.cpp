// The host's side of the CUDA back end: sizes the launch and the batches, and owns their memory.
#include "kernels/executor.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/reduce.hpp"
#include "kernels/cuda/runtime.hpp"

namespace taumix::gpu {
namespace {

/// Keeps the reduction about as short as a launch.
constexpr u64 most_batch_pairs = u64{1} << 26;

/// Keeps a thread's count of steps within 32 bits.
constexpr u64 most_rounds = u64{1} << 28;

u64 divide_up(u64 x, u64 y) { return (x + y - 1) / y; }

struct Shape {
  const void* kernel = nullptr;
  u32 block_threads = 0;
  std::size_t shared_bytes = 0;
  u64 resident_threads = 0;  // on the whole GPU; 0 if not even one warp fits
};

/// The block size that runs the most pairs at once. The smallest such wins, since it spreads few
/// pairs over more multiprocessors.
Shape best_shape(Kernel kernel, std::size_t shared_bytes_per_thread, u64 pairs) {
  const auto* entry = reinterpret_cast<const void*>(kernel);
  const int shared_limit = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const u64 multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
  if (shared_bytes_per_thread > 0) {
    check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_limit),
          "reserve shared memory");
  }

  Shape best;
  for (u32 threads = warp_lanes; threads <= max_block_threads; threads += warp_lanes) {
    const std::size_t shared_bytes = threads * shared_bytes_per_thread;
    if (std::cmp_greater(shared_bytes, shared_limit)) break;
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, entry, static_cast<int>(threads),
                                                        shared_bytes),
          "compute the occupancy");
    const u64 resident = std::min(multiprocessors * blocks * threads, pairs);
    if (resident > best.resident_threads) best = {entry, threads, shared_bytes, resident};
  }
  return best;
}

Shape choose_shape(const Program& program, const Execution& execution, u64 pairs) {
  if (program.global_memory_kernel == nullptr) {
    throw DeviceError("this method was not compiled for CUDA");
  }
  const Shape shared = execution.shared_memory
                           ? best_shape(program.shared_memory_kernel, program.state_bytes(), pairs)
                           : Shape{};
  return shared.resident_threads > 0 ? shared : best_shape(program.global_memory_kernel, 0, pairs);
}

class KernelExecutor final : public Executor {
 public:
  KernelExecutor(const Program& program, const Job& job, const Execution& execution, Memory& memory)
      : tables_(program.draws),
        shape_(choose_shape(program, execution, job.pairs.size())),
        observation_count_(job.observation_count()) {
    std::ranges::copy(program.rule, launch_.rule.begin());
    launch_.decoder = tables_.view(memory);
    launch_.seed = job.seed;
    launch_.max_steps = job.max_steps;
    launch_.lag_seed = derived_key(job.seed, Purpose::Lag);
    launch_.lag = job.lag;
    launch_.test_times = memory.place(job.schedule());
    launch_.bins = job.bins;
    if (observation_count_ > 0) observations_ = allocate<Counter>(observation_count_);
    launch_.observations = observations_.get();
    launch_.cell_count = program.cell_count;
    launch_.start = memory.place(program.start);
    launch_.state_bytes = program.state_bytes();
    launch_.unsettled_at_start = program.unsettled;
    const u64 wanted = execution.batch_pairs != 0 ? execution.batch_pairs : job.pairs.size();
    allocate_for(std::min({wanted, job.pairs.size(), most_batch_pairs}));
  }

  u64 largest_batch() const override { return batch_pairs_; }

  void begin(PairRange batch) override {
    launch_.first_pair = batch.begin;
    launch_.pair_count = batch.size();
    check(cudaMemset(launch_.slots, 0, launch_.slot_count * sizeof(Slot)), "clear the slots");
    check(cudaMemset(launch_.counters, 0, sizeof(Counters)), "clear the counters");
    if (observations_) {
      check(cudaMemset(launch_.observations, 0, observation_count_ * sizeof(Counter)),
            "clear the observations");
    }
  }

  Tally advance(u64 budget) override {
    const u64 steps_per_round = 4 / launch_.decoder.words_per_step;
    launch_.rounds = static_cast<u32>(std::min(divide_up(budget, steps_per_round), most_rounds));
    const auto blocks = static_cast<u32>(divide_up(launch_.slot_count, shape_.block_threads));
    std::array<void*, 1> arguments{&launch_};
    check(cudaLaunchKernel(shape_.kernel, dim3(blocks), dim3(shape_.block_threads),
                           arguments.data(), shape_.shared_bytes, nullptr),
          "launch the kernel");

    Counters counters{};
    check(cudaMemcpy(&counters, launch_.counters, sizeof(Counters), cudaMemcpyDeviceToHost),
          "run the kernel");
    return {std::min<u64>(counters.claimed, launch_.pair_count), counters.finished, counters.steps};
  }

  Sample collect() override {
    Sample sample =
        reduce_times(launch_.times, {launch_.first_pair, launch_.first_pair + launch_.pair_count});
    if (observations_) {
      std::vector<u64> counts(observation_count_);
      check(cudaMemcpy(counts.data(), launch_.observations, counts.size() * sizeof(Counter),
                       cudaMemcpyDeviceToHost),
            "download the observations");
      sample.add_observations(counts);
    }
    return sample;
  }

 private:
  /// Slots may take three quarters of the free memory, and a batch half of what they leave.
  void allocate_for(u64 wanted_pairs) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "query the free memory");
    const u64 slot_bytes = sizeof(Slot) + launch_.state_bytes;
    const u64 slot_count =
        std::min({shape_.resident_threads, wanted_pairs, free_bytes / 4 * 3 / slot_bytes});
    batch_pairs_ = std::min(wanted_pairs,
                            (free_bytes - slot_count * slot_bytes) / 2 / reduction_bytes_per_pair);
    if (slot_count == 0 || batch_pairs_ == 0) {
      throw DeviceError(concat("one pair needs ", slot_bytes, " bytes, and the GPU has only ",
                               free_bytes, " free; use --backend cpu"));
    }

    slots_ = allocate<Slot>(slot_count);
    states_ = allocate<std::byte>(slot_count * launch_.state_bytes);
    times_ = allocate<u64>(batch_pairs_);
    counters_ = allocate<Counters>(1);
    launch_.slot_count = static_cast<u32>(slot_count);
    launch_.slots = slots_.get();
    launch_.states = states_.get();
    launch_.times = times_.get();
    launch_.counters = counters_.get();
  }

  DecoderTables tables_;
  Shape shape_;
  std::size_t observation_count_;
  Launch launch_{};
  u64 batch_pairs_ = 0;
  DeviceArray<Slot> slots_;
  DeviceArray<std::byte> states_;
  DeviceArray<u64> times_;
  DeviceArray<Counters> counters_;
  DeviceArray<Counter> observations_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Program& program, const Job& job,
                                        const Execution& execution, Memory& memory) {
  return std::make_unique<KernelExecutor>(program, job, execution, memory);
}

}  // namespace taumix::gpu
