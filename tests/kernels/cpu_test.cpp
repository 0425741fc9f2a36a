#include <gmock/gmock.h>

#include <random>
#include <stdexcept>

#include "kernels/executor.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/instances.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/simd.hpp"

namespace taumix::test {
namespace {

constexpr Machine one_thread{.backend = Backend::Cpu, .threads = 1};

class OneSeedOneAnswer : public testing::TestWithParam<Request> {};

TEST_P(OneSeedOneAnswer, ForAnyThreadsBatchesBudgetAndSimdTarget) {
  const auto run = [](const Machine& execution) {
    return sample_of(GetParam(), 301, 100'000, execution);
  };
  const Sample expected = run(one_thread);
  ASSERT_EQ(expected.censored(), 0);
  EXPECT_EQ(run({.backend = Backend::Cpu, .threads = 2}), expected);
  EXPECT_EQ(run({.backend = Backend::Cpu, .threads = 7, .batch_pairs = 50}), expected);
  EXPECT_EQ(run({.backend = Backend::Cpu, .threads = 1, .batch_pairs = 1}), expected);
  EXPECT_EQ(run({.backend = Backend::Cpu, .threads = 3, .step_budget = 1}), expected);
  on_every_simd_target([&] { EXPECT_EQ(run(one_thread), expected); });
}

TEST_P(OneSeedOneAnswer, HoweverOftenRunsAreSavedAndContinued) {
  Memory memory;
  u64 continued = 0;
  for (const Work& work : every_protocol(GetParam())) {
    continued +=
        expect_whole_from_saved_runs(work, {{&memory, {.threads = 3}}, {&memory, {.threads = 1}}});
  }
  EXPECT_GT(continued, 0);
}

INSTANTIATE_TEST_SUITE_P(Cpu, OneSeedOneAnswer, testing::ValuesIn(every_variant()), name_by_label);

TEST(Cpu, LongRunsDoNotDependOnTheBudgetEither) {
  const Request ising = request("ising --graph torus:8x8 --beta 0.3");
  EXPECT_EQ(sample_of(ising, 50, 1'000'000, {.backend = Backend::Cpu, .step_budget = 700}),
            sample_of(ising, 50, 1'000'000, one_thread));
}

TEST(Cpu, ACapCensorsExactlyTheLongerRuns) {
  const Request cube = request("hypercube -n 100");
  const Sample whole = sample_of(cube, 2000, 1'000'000, one_thread);
  for (const u64 cap : {1, 383, 512, 513, 700}) {
    const Sample capped = sample_of(cube, 2000, cap, {.backend = Backend::Cpu, .threads = 3});
    EXPECT_EQ(capped.censored(), survivors_at(whole, cap));
    EXPECT_TRUE(std::equal(capped.curve().begin(), capped.curve().end(), whole.curve().begin()));
    EXPECT_EQ(capped, sample_of(cube, 2000, cap, one_thread));
  }
}

TEST(Cpu, RangesOfPairsMergeIntoTheWholeRun) {
  Memory memory;
  const Program program =
      load_chain(request("transpositions -n 10")).chain.program("marking", {}, memory);
  const u64 first = (u64{1} << 32) - 100;
  const auto run = [&](u64 begin, u64 end) {
    return run_job(program, memory, meeting_job(7, 60), {first + begin, first + end});
  };

  Sample merged = run(150, 400);
  merged += run(0, 150);
  EXPECT_EQ(merged, run(0, 400));
  ASSERT_GT(merged.censored(), 0);
  const u64 censored = merged.censored_pairs().value_or(PairSet()).ranges().front().begin - first;
  EXPECT_EQ(run(censored, censored + 1).censored(), 1);

  ASSERT_GT(merged.censored_pairs().value_or(PairSet()).ranges().size(), 10);
  Sample extended = merged.without_censored();
  extended +=
      run_job(program, memory, meeting_job(7, 90), merged.censored_pairs().value_or(PairSet()));
  EXPECT_EQ(extended, run_job(program, memory, meeting_job(7, 90), {first, first + 400}));
}

TEST(PairSets, AgreeWithSetsOfBits) {
  std::mt19937_64 random(1);
  const auto set_of = [](u64 bits) {
    std::vector<PairRange> ranges;
    for (u64 i = 64; i-- > 0;) ranges.push_back({i, i + (bits >> i & 1)});
    return PairSet(ranges);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const u64 x = random() & (trial % 2 == 0 ? random() : ~u64{0});
    const u64 y = random() | (trial % 3 == 0 ? random() : 0);
    EXPECT_EQ(set_of(x).size(), std::popcount(x));
    EXPECT_EQ(set_of(x).ranges().size(), std::popcount(x & ~(x << 1)));
    EXPECT_EQ(set_of(x) | set_of(y), set_of(x | y));
    EXPECT_EQ(set_of(x) - set_of(y), set_of(x & ~y));
    EXPECT_EQ(set_of(x) & set_of(y), set_of(x & y));

    const u64 count = trial % 40;
    u64 rest = x;
    for (u64 i = 0; i < count; ++i) rest &= rest - 1;
    PairSet left = set_of(x);
    EXPECT_EQ(left.take(count), set_of(x ^ rest));
    EXPECT_EQ(left, set_of(rest));
  }
}

TEST(Cpu, AnotherSeedGivesAnotherSample) {
  Request cube = request("hypercube -n 20");
  const Sample first = sample_of(cube, 100, 10'000, one_thread);
  cube.seed += u64{1} << 32;
  EXPECT_NE(sample_of(cube, 100, 10'000, one_thread), first);
}

TEST(Cpu, PairsCanBeCollectedWhileOthersAreInFlight) {
  Memory memory;
  expect_whole_from_early_collections(cpu::make_executor, memory);
}

TEST(Cpu, AnObserverCanStopARunThatWouldNeverEnd) {
  Request frozen = request("coloring --graph complete:3 --colors 3 --method identity");
  frozen.max_steps = max_step_cap;
  int reports = 0;
  const Observer observer{.progress =
                              [&](const Progress& progress) {
                                EXPECT_EQ(progress.finished, 0);
                                if (++reports == 5) throw std::domain_error("enough");
                              },
                          .notice = {}};
  EXPECT_THROW(sampled(frozen, observer), std::domain_error);
}

}  // namespace
}  // namespace taumix::test
