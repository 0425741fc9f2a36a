// The CUDA back end must give the CPU's sample, bit for bit. These tests are linked twice: to the
// real runtime and to the shim.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/instances.hpp"
#include "tests/support/jobs.hpp"

namespace taumix::test {
namespace {

constexpr u64 generous_cap = 100'000;

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (const GpuStatus gpu = gpu_status(); !gpu.usable) GTEST_SKIP() << gpu.description;
  }

  static Sample expect_same(const Request& request, u64 pairs, u64 cap, Machine execution = {}) {
    execution.backend = Backend::Cuda;
    if (!execution.executor) execution.executor = GpuExecutor::Thread;
    const Sample expected = sample_of(request, pairs, cap, {.backend = Backend::Cpu});
    EXPECT_EQ(sample_of(request, pairs, cap, execution), expected)
        << label(request) << " with " << pairs << " pairs";
    return expected;
  }
};

class CudaMethod : public Cuda, public testing::WithParamInterface<Request> {};

TEST_P(CudaMethod, EqualsTheCpu) {
  for (const u64 pairs : {1, 33, 1001}) {
    EXPECT_EQ(expect_same(GetParam(), pairs, generous_cap).censored(), 0);
  }
  expect_same(GetParam(), 33, generous_cap, {.backend = {}, .shared_memory = false});
}

bool is_local(const Request& request) {
  return request.chain == "coloring" || request.chain == "ising" ||
         request.chain == "independent-set";
}

TEST_P(CudaMethod, ContinuesTheRunsOfTheCpuAndTheCpuItsOwn) {
  Memory host;
  const auto device = gpu::make_memory(0);
  const std::vector<Work> all = every_protocol(GetParam());
  u64 continued = 0;
  for (const Work& work : all) {
    const bool in_blocks = is_local(GetParam()) && work.job.bins == 0;
    continued += expect_whole_from_saved_runs(
        work, {{&host, {.threads = 2}},
               {device.get(), {.executor = GpuExecutor::Thread}},
               {device.get(),
                {.executor = in_blocks ? GpuExecutor::Block : GpuExecutor::Thread,
                 .shared_memory = false}}});
  }
  EXPECT_GT(continued, 0);
}

INSTANTIATE_TEST_SUITE_P(Every, CudaMethod, testing::ValuesIn(every_variant()), name_by_label);

constexpr Machine in_blocks{.backend = {}, .executor = GpuExecutor::Block, .claims = true};
constexpr Machine by_stamps{.backend = {}, .executor = GpuExecutor::Block, .claims = false};

TEST_F(Cuda, BlocksEqualTheCpuUnderEveryLocalMethod) {
  int local = 0;
  for (const Request& each : every_variant()) {
    if (!is_local(each)) continue;
    expect_same(each, 2, generous_cap, in_blocks);
    expect_same(each, 1, generous_cap, by_stamps);
    ++local;
  }
  EXPECT_GT(local, 50);
}

TEST_F(Cuda, BlocksKeepCapsBudgetsAndEitherMemory) {
  const Request ising = request("ising --graph regular:300,3 --beta 0.1");
  Machine execution = in_blocks;
  execution.step_budget = 1;
  for (const bool shared : {true, false}) {
    execution.shared_memory = shared;
    EXPECT_THAT(expect_same(ising, 7, 2345, execution).censored(),
                testing::AllOf(testing::Gt(0), testing::Lt(7)));
  }
  expect_same(request("coloring --graph path:1100 --colors 65535 --method identity"), 1,
              generous_cap, in_blocks);
  expect_same(request("ising --graph path:3 --beta 1 --from 0,1,0 --to 0,1,0"), 3, 9, in_blocks);
}

TEST_F(Cuda, ATrialPicksAnExecutorAndChangesNothing) {
  const Request hard_core = request("independent-set --graph torus:9x9 --fugacity 0.2");
  EXPECT_EQ(sample_of(hard_core, 5, generous_cap, {.backend = Backend::Cuda}),
            sample_of(hard_core, 5, generous_cap, {.backend = Backend::Cpu}));
  EXPECT_THROW(expect_same(request("hypercube -n 9"), 1, 9, in_blocks), InputError);
}

TEST_F(Cuda, LagsEqualTheCpu) {
  for (Request lagged : every_variant()) {
    if (!Registry().at(lagged.chain).method(lagged.method).has_starts()) continue;
    lagged.lag = 7;
    expect_same(lagged, 33, generous_cap,
                {.backend = {}, .shared_memory = lagged.chain != "ising"});
    lagged.lag = 101;  // which ends within a window
    if (is_local(lagged)) expect_same(lagged, 2, generous_cap, in_blocks);
  }
}

TEST_F(Cuda, LowerBoundsEqualTheCpu) {
  std::set<std::string> seen;
  for (Request lower : every_variant()) {
    if (!seen.insert(lower.chain + (lower.options.contains("dynamics") ? "*" : "")).second)
      continue;
    lower.lower = true;
    lower.confidence = 0.5;
    lower.pairs = 101;
    lower.max_steps = 45;
    const LowerCurve expected = sampled(lower).lower_curve;
    const Machine gpu{
        .backend = Backend::Cuda, .batch_pairs = 60, .shared_memory = seen.size() % 2 == 0};
    EXPECT_GT(expected.distances.size(), 1) << label(lower);
    EXPECT_EQ(sampled_on(gpu, lower).lower_curve.distances, expected.distances) << label(lower);
  }
}

TEST_F(Cuda, MeetingStatesEqualTheCpu) {
  for (Request walk : under_every_method("graph-walk --graph path:4 --lazy")) {
    walk.meeting_states = true;
    const Sample sample = expect_same(walk, 100, generous_cap, {.backend = {}, .batch_pairs = 70});
    u64 meetings = 0;
    for (const Bin& state : sample.observations()) meetings += state.count;
    EXPECT_EQ(meetings, 100);
  }
}

/// On a real card, only this many fill blocks of several warps, and several of Thrust's tiles.
TEST_F(Cuda, MorePairsThanTheCardHasThreads) {
  const u64 pairs = gpu_status().description.starts_with("shim") ? 5003 : 2'000'003;
  for (const bool shared : {true, false}) {
    expect_same(request("hypercube -n 9"), pairs, 40, {.backend = {}, .shared_memory = shared});
  }
}

TEST_F(Cuda, BatchesAndBudgetsChangeNothing) {
  for (const char* line : {"hypercube -n 9", "coloring --graph path:4 --colors 7 --method jerrum",
                           "independent-set-fixed --graph cycle:90 --size 3 --method swapped"}) {
    for (const bool shared : {true, false}) {
      expect_same(request(line), 70, generous_cap,
                  {.backend = {}, .batch_pairs = 40, .step_budget = 1, .shared_memory = shared});
      expect_same(request(line), 200, generous_cap,
                  {.backend = {}, .step_budget = 13, .shared_memory = shared});
    }
  }
}

TEST_F(Cuda, CensorsTheSamePairs) {
  for (const u64 cap : {1, 21, 22, 23, 24}) {
    const Sample sample =
        expect_same(request("hypercube -n 8"), 301, cap, {.backend = {}, .batch_pairs = 128});
    EXPECT_GT(sample.censored(), 0);
  }
}

TEST_F(Cuda, PairsCanBeCollectedWhileOthersAreInFlight) {
  expect_whole_from_early_collections(gpu::make_executor, *gpu::make_memory(0));
}

TEST_F(Cuda, CopiesThatStartTogetherMeetAtTimeZero) {
  const Sample sample = expect_same(request("hypercube -n 2 --from 0,1 --to 0,1"), 33, 10);
  EXPECT_EQ(sample.histogram(), (std::vector<Bin>{{0, 33}}));
}

TEST_F(Cuda, StatesAboveTheDefaultSharedMemoryLimit) {
  // 32 lanes of 1,600 bytes need more than 48 KB.
  EXPECT_EQ(expect_same(request("hypercube -n 800"), 33, generous_cap).censored(), 0);
}

TEST_F(Cuda, StatesTooLargeForSharedMemory) {
  EXPECT_EQ(expect_same(request("hypercube -n 4000"), 3, generous_cap).censored(), 0);
  for (const char* chain : {"move-to-top", "transpositions"}) {
    // One swap from sorted, in cells of 32 bits; and, for transpositions, two words a step.
    Request decks = request(concat(chain, " -n 66000 --method identity"));
    std::string rest;
    for (int card = 2; card < 66'000; ++card) rest += concat(",", card);
    decks.from = "0,1" + rest;
    decks.to = "1,0" + rest;
    expect_same(decks, 2, 20'000);
  }
}

TEST_F(Cuda, TwoWordsAStep) {
  const Request wide = request("coloring --graph path:1100 --colors 65535 --method identity");
  EXPECT_EQ(expect_same(wide, 5, generous_cap).censored(), 0);
}

}  // namespace
}  // namespace taumix::test
