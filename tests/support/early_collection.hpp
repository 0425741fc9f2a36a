#pragma once

#include <gtest/gtest.h>

#include "host/run/request.hpp"
#include "kernels/executor.hpp"
#include "kernels/probe.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {

/// Collects after every few steps, from scattered pairs that are fed as others are in flight. Each
/// collection must be exactly what its pairs give when they are run alone.
inline void expect_whole_from_early_collections(MakeExecutor& make, Memory& memory) {
  const auto chain = load_chain(request("hypercube -n 40")).chain;
  const Starts starts{State(40, 0), State(40, 1)};
  Memory host;
  for (const bool observes : {false, true}) {
    const auto program_in = [&](Memory& place) {
      return observes ? chain->probe({}, place).ensembles[0]
                      : chain->program("identity", starts, place);
    };
    const Job job = observes ? Job{3, 201, 0, 41, {0, 100, 200}} : Job{3, 200};
    const Program program = program_in(memory);
    const PairSet all({{2, 3}, {5, 90}, {1000, 1040}, {u64{1} << 40, (u64{1} << 40) + 50}});
    const auto executor = make(program, job, 40, {.backend = {}, .threads = 3}, memory);

    Sample whole;
    PairSet waiting = all;
    int collections = 0;
    for (Tally tally; tally.finished < all.size();) {
      if (!waiting.empty() && tally.started + waiting.size() == all.size())
        executor->feed(waiting.take(25));
      tally = executor->advance(60);
      const Sample part = executor->collect();
      if (part.pairs() == 0) continue;
      EXPECT_EQ(part, run_job(program_in(host), host, job, part.finished_pairs()));
      whole += part;
      ++collections;
    }
    EXPECT_GT(collections, 3);
    EXPECT_EQ(whole, run_job(program_in(host), host, job, all));
  }
}

}  // namespace taumix::test
