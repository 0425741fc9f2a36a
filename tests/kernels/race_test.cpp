// The block-per-pair kernel under ThreadSanitizer, which fails a test if a barrier is missing.
#include <gtest/gtest.h>

#include "tests/shim/device.hpp"  // before the kernels
// clang-format off
#include "kernels/compile.hpp"
// clang-format on
#include "kernels/executor.hpp"
#include "taumix/chains/coloring.hpp"
#include "tests/shim/fake_gpu.hpp"

namespace taumix::test {
namespace {

/// A type of this file alone, so that its kernel is compiled here.
struct Bits : coloring::DisagreementBits<coloring::Dynamics::Metropolis, AnyAdjacency> {};

class Windows : public testing::TestWithParam<const char*> {};

TEST_P(Windows, HaveNoRaceAndGiveTheSequentialResult) {
  const Graph graph = load_graph(GetParam());
  const auto run = [&](Memory& memory, bool shared) {
    const Program program = compile(Bits{{{graph, memory}, 4 * graph.max_degree()}},
                                    padded<AnyAdjacency>(std::vector<u8>(graph.vertex_count(), 1)));
    return run_job(program, memory, {1, 100'000}, {0, graph.vertex_count() < 100 ? 3U : 1U},
                   {.backend = {},
                    .threads = 1,
                    .step_budget = 500,
                    .shared_memory = shared,
                    .executor = GpuExecutor::Block});
  };
  Memory host;
  const Sample expected = run(host, false);
  ASSERT_EQ(expected.censored(), 0);
  for (const bool shared : {true, false}) {
    EXPECT_EQ(run(*gpu::make_memory(0), shared), expected);
    EXPECT_EQ(fake_gpu().last_block_threads, 64);
  }
}

// Conflicts are the rule in a star and a clique, and rare in the cycle, whose stamps are hashed.
INSTANTIATE_TEST_SUITE_P(Race, Windows,
                         testing::Values("bipartite:1x12", "complete:6", "cycle:1100"));

}  // namespace
}  // namespace taumix::test
