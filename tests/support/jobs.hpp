// Drives executors directly.
#pragma once

#include <gtest/gtest.h>

#include "host/sampling/checkpoint.hpp"
#include "host/sampling/scheduler.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {

inline Sample run_job(const Program& program, Memory& memory, const Job& job, const PairSet& pairs,
                      const Tuning& tuning = {}) {
  Scheduler scheduler(pairs, {}, 1, {});
  work_for(scheduler.channel(0), program, memory, job, tuning);
  return scheduler.take().sample;
}

/// A program for any back end, and a job for it.
struct Work {
  std::function<Program(Memory&)> program_in;
  Job job;
};

/// Gives the request's method under each protocol that it can take, and its chain's probe.
inline std::vector<Work> every_protocol(const Request& request) {
  const auto chain = std::make_shared<const Chain>(load_chain(request).chain);
  const auto method = [=](Memory& memory) {
    return chain->program(request.method, chain->states.default_starts(), memory);
  };
  const auto probe = [=](Memory& memory) {
    Probe made = chain->probe({}, memory);
    return std::move(made.program).starting_at({made.starts[0]});
  };
  const u32 states = chain->matrix != nullptr ? chain->size : 0;
  std::vector<Work> all{
      {method, meeting_job(3, 3000, 0, states)},
      {probe, observing_job(3, std::array<u64, 4>{0, 9, 140, 300}, Probe::most_bins)}};
  if (request.chains.at(request.chain).method(request.method).has_starts())
    all.push_back({method, meeting_job(3, 3000, 150, states)});
  return all;
}

/// Stops after every few steps, and continues from the bytes of a checkpoint on the next of these
/// back ends. Returns how many runs were continued.
inline u64 expect_whole_from_saved_runs(const Work& work,
                                        std::vector<std::pair<Memory*, Tuning>> places) {
  const PairSet all(u64{1} << 33, (u64{1} << 33) + 5);
  Checkpoint checkpoint;
  Sample whole;
  u64 continued = 0;
  for (std::size_t turn = 0; whole.pairs() < all.size(); ++turn) {
    auto [memory, tuning] = places[turn % places.size()];
    tuning.step_budget = 10 + 7 * turn;
    const PairSet left = all - whole.finished_pairs();
    const std::vector<SavedRun> saved = checkpoint[0].runs_for(left, work.job);
    continued += saved.size();
    Scheduler scheduler(left, saved, 1, {});
    Channel channel = scheduler.channel(0);
    channel.takes_runs = true;
    channel.carry_on = [](const Tally& tally) { return tally.steps == 0; };
    work_for(channel, work.program_in(*memory), *memory, work.job, tuning);
    const Scheduler::Returns returns = scheduler.take();
    whole += returns.sample;
    checkpoint[0].update(returns.in_flight, returns.sample.finished_pairs());
    checkpoint = read_checkpoint(to_bytes(checkpoint)).value_or(Checkpoint());
  }
  Memory host;
  EXPECT_EQ(whole, run_job(work.program_in(host), host, work.job, all));
  return continued;
}

/// Collects after every few steps, from scattered pairs that are fed as others are in flight. Each
/// collection must be exactly what its pairs give when they are run alone.
inline void expect_whole_from_early_collections(MakeExecutor& make, Memory& memory) {
  Memory host;
  for (const auto& [program_in, job] :
       every_protocol(request("hypercube -n 40 --method identity"))) {
    const Program program = program_in(memory);
    const PairSet all({{2, 3}, {5, 90}, {1000, 1040}, {u64{1} << 40, (u64{1} << 40) + 50}});
    const auto executor = make(program, job, 40, {.threads = 3}, memory);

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
