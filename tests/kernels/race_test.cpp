// The block-per-pair kernel under ThreadSanitizer, which fails a test if a barrier is missing.
#include <gtest/gtest.h>

#include "tests/shim/device.hpp"  // before the kernels
// clang-format off
#include "taumix/detail/compile.hpp"
// clang-format on
#include "host/chains/state_spaces.hpp"
#include "taumix/chains/coloring.hpp"
#include "taumix/detail/views.hpp"
#include "tests/shim/fake_gpu.hpp"
#include "tests/support/jobs.hpp"

namespace taumix::test {
namespace {

/// These types are of this file alone, so that their kernels are compiled here.
struct Bits : coloring::DisagreementBits<coloring::Dynamics::Metropolis, AnyAdjacency> {};

struct Pair : coloring::PackedIdentity<coloring::Dynamics::Metropolis, AnyAdjacency, u8> {};

class Windows : public testing::TestWithParam<const char*> {};

TEST_P(Windows, HaveNoRaceAndGiveTheSequentialResult) {
  const Graph graph = load_graph(GetParam());
  const auto run = [&](Memory& memory, bool shared, bool claims) {
    const u32 colors = 4 * graph.max_degree();
    const Tuning in_blocks{.executor = GpuExecutor::Block,
                           .step_budget = 500,
                           .shared_memory = shared,
                           .claims = claims};
    const u64 pairs = graph.vertex_count() < 100 ? 3 : 1;
    const Program bits = compile_process<AnyAdjacency>(Bits{{{graph, memory}, colors}},
                                                       std::vector<u8>(graph.vertex_count(), 1));
    Sample sample = run_job(bits, memory, meeting_job(1, 100'000), {0, pairs}, in_blocks);
    if (pairs == 1) return sample;
    const Program lagged = compile_pair(Pair{{{{graph, memory}, colors}}},
                                        padded<AnyAdjacency>(plain_layout<u8>(), u8{127}))
                               .starting_at(proper_colorings(graph, colors).default_starts());
    return sample += run_job(lagged, memory, meeting_job(1, 100'000, 70), {3, 5}, in_blocks);
  };
  Memory host;
  const Sample expected = run(host, false, false);
  ASSERT_EQ(expected.censored(), 0);
  for (const auto& [shared, claims] : {std::pair(true, true), {true, false}, {false, false}}) {
    EXPECT_EQ(run(*gpu::make_memory(0), shared, claims), expected);
    EXPECT_EQ(fake_gpu().last_block_threads, 64);
  }
}

// Conflicts are the rule in a star and a clique, and rare in the cycle, whose stamps are hashed.
INSTANTIATE_TEST_SUITE_P(Race, Windows,
                         testing::Values("bipartite:1x12", "complete:6", "cycle:1100"));

}  // namespace
}  // namespace taumix::test
