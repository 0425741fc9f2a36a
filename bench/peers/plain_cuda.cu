// The plain CUDA peer: a thread for each pair, with a curandState, and its cells in global memory.
// Allocating and seeding the generators are not timed.
#include <curand_kernel.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/peers/common_methods.hpp"

namespace bench {
namespace {

constexpr int block_size = 128;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
std::shared_ptr<T> allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return {memory, [](T* owned) { cudaFree(owned); }};
}

/// Keeps the read-only tables that rules point into.
class DeviceTables {
 public:
  template <class T>
  const T* operator()(const std::vector<T>& table) {
    if (table.empty()) return nullptr;
    const auto copy = allocate<T>(table.size());
    check(cudaMemcpy(copy.get(), table.data(), table.size() * sizeof(T), cudaMemcpyHostToDevice));
    tables_.push_back(copy);
    return copy.get();
  }

 private:
  std::vector<std::shared_ptr<const void>> tables_;
};

/// One word a draw. Rounding biases a draw by up to limit/2³², which such a kernel would accept.
struct Curand {
  curandState state;

  __device__ int below(int limit) { return static_cast<int>(__umulhi(curand(&state), limit)); }
  __device__ double real() { return curand(&state) * 0x1p-32; }
};

template <class Cell>
struct Start {
  const Cell* cells;
  std::int64_t cell_count;
  int unsettled;
};

struct Ending {
  std::int64_t time;
  bool met;
};

__device__ std::int64_t own_pair() { return std::int64_t{blockIdx.x} * block_size + threadIdx.x; }

__global__ void seed_generators(curandState* generators, Work work) {
  const std::int64_t pair = own_pair();
  if (pair < work.pairs) curand_init(work.seed, pair, 0, generators + pair);
}

template <class Rule, class Cell>
__global__ void couple(Rule rule, Start<Cell> start, Work work, const curandState* generators,
                       Cell* all_cells, Ending* endings) {
  const std::int64_t pair = own_pair();
  if (pair >= work.pairs) return;
  // Each thread picks its own sites, so interleaving the pairs would not make loads coalesce.
  Cell* cells = all_cells + pair * start.cell_count;
  for (int i = 0; i < start.cell_count; ++i) cells[i] = start.cells[i];
  Curand random{generators[pair]};
  int unsettled = start.unsettled;
  std::int64_t time = 0;
  for (; unsettled > 0 && time < work.cap; ++time) rule.step(cells, unsettled, random);
  endings[pair] = {time, unsettled == 0};
}

template <class Rule, class Cell>
Totals run_pairs(const Rule& rule, const Start<Cell>& start, const Work& work) {
  const auto blocks = static_cast<unsigned>((work.pairs + block_size - 1) / block_size);
  const auto generators = allocate<curandState>(work.pairs);
  const auto cells = allocate<Cell>(work.pairs * start.cell_count);
  const auto device_endings = allocate<Ending>(work.pairs);
  std::vector<Ending> endings(work.pairs);
  seed_generators<<<blocks, block_size>>>(generators.get(), work);
  check(cudaDeviceSynchronize());

  const Stopwatch stopwatch;
  couple<<<blocks, block_size>>>(rule, start, work, generators.get(), cells.get(),
                                 device_endings.get());
  check(cudaGetLastError());
  check(cudaMemcpy(endings.data(), device_endings.get(), endings.size() * sizeof(Ending),
                   cudaMemcpyDeviceToHost));
  Totals totals{.seconds = stopwatch.seconds()};
  for (const Ending& ending : endings) totals.add(static_cast<double>(ending.time), ending.met);
  return totals;
}

Runner load(const Instance& instance, DeviceTables& place) {
  const auto make = [&]<class Cell>(const auto& rule, const State<Cell>& state) -> Runner {
    const Start<Cell> start{place(state.cells), std::ssize(state.cells), state.unsettled};
    return [=](const Work& work) { return run_pairs(rule, start, work); };
  };
  return load_common_method(instance, place, make);
}

}  // namespace
}  // namespace bench

int main() {
  bench::DeviceTables tables;
  bench::serve([&](const std::string& line) {
    tables = {};
    return bench::load(bench::Instance(line), tables);
  });
}
