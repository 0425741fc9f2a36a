// The host's side of the CUDA back end: picks the launch, sizes the batches, and owns their memory.
#include "kernels/executor.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>
#include <vector>

#include "kernels/cuda/reduce.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/shapes.hpp"
#include "kernels/pair_queue.hpp"
#include "kernels/random_scan.hpp"

namespace taumix::gpu {
namespace {

/// Keeps the reduction about as short as a launch.
constexpr u64 most_batch_pairs = u64{1} << 26;

/// Keeps a thread's count of steps within 32 bits.
constexpr u64 most_rounds = u64{1} << 28;

/// Many small runs can fill a GPU's memory, and only this much of them is saved.
constexpr u64 most_saved_bytes = u64{1} << 29;

u64 divide_up(u64 x, u64 y) { return (x + y - 1) / y; }

class KernelExecutor final : public Executor {
 public:
  KernelExecutor(const Program& program, const Job& job, u64 pairs, const Shape& shape,
                 Memory& memory)
      : program_(program), shape_(shape), observation_count_(job.observation_count()) {
    std::memcpy(launch_.rule.data(), program.rule.get(), program.rule_bytes);
    launch_.scan = random_scan(program.draws, memory);
    launch_.stamp_count = shape.stamp_count;
    launch_.scratch_offset = shape.scratch_offset;
    launch_.keeps_state_shared = shape.keeps_state_shared;
    launch_.legs = memory.place_derived(job.legs);
    launch_.last_leg_number = static_cast<u32>(job.legs.size() - 1);
    launch_.last_leg = job.legs.back();
    launch_.observations_per_run = job.observations_per_run();
    launch_.bins = job.bins;
    launch_.observations = zeroed<Counter>(observation_count_);
    launch_.cell_count = program.start.count;
    launch_.start = memory.place_derived(program.start.words);
    launch_.state_bytes = program.start.bytes();
    launch_.unsettled_at_start = program.count_unsettled(program.start.words.data());
    allocate_for(std::min(pairs, most_batch_pairs));
  }

  u64 slot_count() const override { return launch_.slot_count; }
  /// The log also needs room for the pairs that are in flight when a batch is fed.
  u64 largest_batch() const override { return launch_.log_size - launch_.slot_count; }

  void feed(PairSet batch) override {
    queue_.refill(std::move(batch));
    stretches_.reset();
    stretches_ = allocate<Stretch>(queue_.stretches().size());
    upload(stretches_.get(), std::span(queue_.stretches()));
    launch_.tickets = queue_.tickets();
    launch_.tickets.stretches = stretches_.get();
    counters_.claimed = 0;
    upload<Counters>(launch_.counters, {&counters_, 1});
  }

  void resume(const std::vector<SavedRun>& runs) override {
    std::vector<Slot> slots = download(launch_.slots, launch_.slot_count);
    std::vector<PairRange> pairs;
    for (u64 index = 0; const auto& [run, state, observed] : runs) {
      while (slots.at(index).busy) ++index;
      const Cells cells = program_.encode(state);
      slots[index] = {
          .run = run, .unsettled = program_.count_unsettled(cells.words.data()), .busy = true};
      upload(state_of(index), std::span(cells.words));
      if (!observed.empty()) upload(observed_by(index), std::span(observed));
      pairs.push_back({run.pair, run.pair + 1});
    }
    upload<Slot>(launch_.slots, slots);
    queue_.adopt(PairSet(std::move(pairs)));
  }

  std::vector<SavedRun> save() override {
    const u64 words = launch_.state_bytes / sizeof(u64);
    const u64 count =
        std::clamp<u64>(most_saved_bytes / launch_.state_bytes, 1, launch_.slot_count);
    const std::vector<Slot> slots = download(launch_.slots, count);
    const std::vector<u64> states = download(state_of(0), count * words);
    std::vector<u32> observed;
    if (launch_.observed != nullptr)
      observed = download(launch_.observed, count * launch_.observations_per_run);
    std::vector<SavedRun> runs;
    for (u64 i = 0; i < count; ++i) {
      if (!slots[i].busy || slots[i].words_to_reset > 0) continue;
      const u32* own = observed.data() + i * launch_.observations_per_run;
      runs.push_back({slots[i].run,
                      program_.decode(&states[i * words], launch_.cell_count),
                      {own, own + slots[i].run.observations}});
    }
    return runs;
  }

  Tally advance(u64 budget) override {
    const u64 steps_per_round = u64{launch_.scan.steps_per_block()} * shape_.threads_per_pair();
    launch_.rounds = static_cast<u32>(std::min(divide_up(budget, steps_per_round), most_rounds));
    const auto blocks = static_cast<u32>(
        divide_up(u64{launch_.slot_count} * shape_.threads_per_pair(), shape_.block_threads));
    std::array<void*, 1> arguments{&launch_};
    check(cudaLaunchKernel(shape_.kernel, dim3(blocks), dim3(shape_.block_threads),
                           arguments.data(), shape_.shared_bytes, nullptr),
          "launch the kernel");
    counters_ = download(launch_.counters, 1).front();
    return {started(), collected_ + counters_.met + counters_.censored, counters_.steps};
  }

  Sample collect() override {
    const u64 count = counters_.met + counters_.censored;
    if (count == 0) return {};
    collected_ += count;
    Sample sample(
        queue_.collect(counters_.claimed, in_flight()),
        reduce_pairs({launch_.log + launch_.log_size - counters_.censored, counters_.censored}),
        reduce_times({launch_.log, counters_.met}, count), take_observations());
    counters_.met = counters_.censored = 0;
    upload<Counters>(launch_.counters, {&counters_, 1});
    return sample;
  }

 private:
  u64* state_of(u64 slot) const {
    return static_cast<u64*>(launch_.states) + slot * (launch_.state_bytes / sizeof(u64));
  }
  u32* observed_by(u64 slot) const {
    return launch_.observed + slot * launch_.observations_per_run;
  }

  u64 started() const {
    return queue_.earlier() + std::min<u64>(counters_.claimed, launch_.tickets.count);
  }

  PairSet in_flight() const {
    if (started() == collected_) return {};
    std::vector<PairRange> pairs;
    for (const Slot& slot : download(launch_.slots, launch_.slot_count)) {
      if (slot.busy) pairs.push_back({slot.run.pair, slot.run.pair + 1});
    }
    return PairSet(std::move(pairs));
  }

  Histogram take_observations() const {
    if (observation_count_ == 0) return {};
    const std::vector<Counter> counts = download(launch_.observations, observation_count_);
    clear(launch_.observations, observation_count_);
    return without_zeros(std::vector<u64>(counts.begin(), counts.end()));
  }

  /// An array that lives as long as this executor; null if it is empty.
  template <class T>
  T* zeroed(std::size_t count) {
    if (count == 0) return nullptr;
    std::byte* bytes = arrays_.emplace_back(allocate<std::byte>(count * sizeof(T))).get();
    clear(bytes, count * sizeof(T));
    return reinterpret_cast<T*>(bytes);
  }

  /// Slots may take three quarters of the free memory, and a batch half of what they leave.
  void allocate_for(u64 wanted_pairs) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "query the free memory");
    const u64 slot_bytes = sizeof(Slot) + launch_.state_bytes +
                           launch_.observations_per_run * sizeof(u32) + reduction_bytes_per_pair;
    const u64 slots =
        std::min({shape_.resident_pairs, wanted_pairs, free_bytes / 4 * 3 / slot_bytes});
    const u64 batch = std::min(wanted_pairs, (free_bytes - slots * slot_bytes) / 2 /
                                                 (reduction_bytes_per_pair + sizeof(Stretch)));
    if (slots == 0 || batch == 0) {
      throw DeviceError(concat("one pair needs ", slot_bytes, " bytes, and the GPU has only ",
                               free_bytes, " free; use --backend cpu"));
    }

    launch_.slot_count = static_cast<u32>(slots);
    launch_.slots = zeroed<Slot>(slots);
    launch_.states = zeroed<std::byte>(slots * launch_.state_bytes);
    launch_.observed = zeroed<u32>(slots * launch_.observations_per_run);
    launch_.log_size = batch + slots;
    launch_.log = zeroed<u64>(launch_.log_size);
    launch_.counters = zeroed<Counters>(1);
  }

  const Program& program_;
  Shape shape_;
  std::size_t observation_count_;
  Launch launch_{};
  Counters counters_{};  // as the device has them between launches
  PairQueue queue_;
  u64 collected_ = 0;
  DeviceArray<Stretch> stretches_;
  std::vector<DeviceArray<std::byte>> arrays_;
};

/// Steps a second over about a millisecond, less what a last, partly filled wave of pairs would
/// lose. What the pairs give is thrown away.
double trial_rate(const Program& program, const Job& job, u64 pairs, const Shape& shape,
                  Memory& memory) {
  using Clock = std::chrono::steady_clock;
  constexpr double trial_seconds = 1e-3;
  constexpr u64 most_pairs = u64{1} << 20;
  KernelExecutor executor(program, job, std::min(pairs, most_pairs), shape, memory);
  const u64 batch = executor.largest_batch();
  executor.feed({0, batch});
  Tally tally = executor.advance(0);  // which loads the kernel, and takes no step

  const auto start = Clock::now();
  double seconds = 0;
  for (double budget = 64; tally.finished < batch && seconds < trial_seconds;) {
    tally = executor.advance(static_cast<u64>(budget));
    seconds = std::chrono::duration<double>(Clock::now() - start).count();
    budget *= std::clamp(trial_seconds / seconds, 1.0, 8.0);
  }
  const u64 slots = executor.slot_count();
  const double filled =
      static_cast<double>(pairs) / static_cast<double>(divide_up(pairs, slots) * slots);
  return filled * static_cast<double>(tally.steps) / seconds;
}

Shape fastest_of(std::span<const Shape> shapes, const Program& program, const Job& job, u64 pairs,
                 Memory& memory) {
  if (shapes.size() == 1) return shapes.front();
  Shape fastest = shapes.front();
  double best_rate = 0;
  double best_block_rate = 0;
  u32 best_window = max_window;
  for (const Shape& shape : shapes) {
    // Windows come narrowest first, and past the best, wider ones have only more conflicts.
    if (shape.threads_per_pair() > window_growth * best_window) break;
    const double rate = trial_rate(program, job, pairs, shape, memory);
    if (shape.stamp_count > 0 && rate > best_block_rate) {
      best_block_rate = rate;
      best_window = shape.block_threads;
    }
    if (rate > best_rate) fastest = shape;
    best_rate = std::max(best_rate, rate);
  }
  return fastest;
}

}  // namespace

std::unique_ptr<Executor> make_executor(const Program& program, const Job& job, u64 pairs,
                                        const Tuning& tuning, Memory& memory) {
  const Shape fastest = fastest_of(shapes_for(program, pairs, tuning), program, job, pairs, memory);
  return std::make_unique<KernelExecutor>(program, job, pairs, fastest, memory);
}

}  // namespace taumix::gpu
