#include "taumix/detail/own_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/text.hpp"
#include "host/chains/explorer.hpp"
#include "host/chains/starts.hpp"

namespace taumix {
namespace {

std::optional<std::vector<State>> reachable_states(const Program& step, const Starts& starts,
                                                   u32 limit) {
  constexpr double work_per_state = 2e5;
  Explorer explorer(step, {starts.from}, limit * work_per_state);
  explorer.require_work_for(1);
  explorer.add({starts.to});
  for (u32 x = 0; x < explorer.size() && explorer.size() <= limit; ++x) explorer.successors(x);
  if (explorer.size() > limit) return std::nullopt;

  std::vector<State> states(explorer.size());
  for (u32 x = 0; x < states.size(); ++x) states[x] = explorer.state(x);
  std::ranges::sort(states);
  return states;
}

}  // namespace

Chain outline_own_chain(std::string_view name, const Parameters& parameters, Starts starts,
                        u32 cell_bytes, std::function<bool(const State&)> is_state,
                        std::function<Program(Memory&)> one_copy) {
  if (starts.from.empty() || starts.from.size() != starts.to.size()) {
    throw InputError(
        fmt::format("the two starts of {} must have one length, which is not 0", name));
  }
  const auto length = static_cast<u32>(starts.from.size());
  const auto pair = std::make_shared<const Starts>(std::move(starts));
  Chain chain{std::string(name),
              length,
              {.length = length, .bytes_per_site = 2 * cell_bytes},
              std::move(one_copy)};
  for (const auto& [option, value] : parameters.values()) {
    chain.title +=
        std::visit([&](const auto& each) { return fmt::format(", {} = {}", option, each); }, value);
  }
  chain.states.default_start = [pair] { return pair->from; };
  chain.states.far_from = [pair](const State& state) {
    return differences(state, pair->from) > differences(state, pair->to) ? pair->from : pair->to;
  };
  chain.states.fault_in = [is_state, cell_bytes](const State& state) -> std::string {
    if (const u64 largest = std::ranges::max(state); largest >> (8 * cell_bytes) != 0) {
      return fmt::format("{} does not fit in a cell", largest);
    }
    return is_state(state) ? "" : "is_state says no";
  };
  chain.states.all = [pair, is_state = std::move(is_state), step = chain.one_copy](u32 limit) {
    Memory host;
    auto states = reachable_states(step(host), *pair, limit);
    for (const State& state : states.value_or(std::vector<State>())) {
      if (is_state(state)) continue;
      throw InputError(fmt::format("the rule reaches {}, which is_state refuses",
                                   in_quotes(state_name({}, state))));
    }
    return states;
  };
  for (const State* start : {&pair->from, &pair->to}) {
    if (const std::string fault = chain.states.fault_in(*start); !fault.empty()) {
      throw InputError(fmt::format("one of the starts of {} is wrong: {}", name, fault));
    }
  }
  return chain;
}

void vet(std::string_view name, Program program, const Starts& starts, bool updates_cell_a) {
  if (const char* fault = program.draws.fault()) {
    throw InputError(fmt::format("in the draws of {}, {}", name, fault));
  }
  program = std::move(program).starting_at(starts);
  if (updates_cell_a && program.draws.a_range > program.start.count) {
    throw InputError(fmt::format("{} updates cell move.a, with an a_range of {}, but has {} cells",
                                 name, program.draws.a_range, program.start.count));
  }
  const bool is_method = program.code.count_unsettled != nullptr;
  if (is_method && program.count_unsettled(program.start.words.data()) == 0 &&
      starts.from != starts.to) {
    throw InputError(fmt::format(
        "all cells of {} are settled at its start, though the two starts differ", name));
  }
}

}  // namespace taumix
