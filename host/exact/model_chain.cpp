#include "taumix/model_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "host/exact/explorer.hpp"
#include "host/input/starts.hpp"
#include "host/input/text.hpp"

namespace taumix {

void ModelChain::settle(std::string_view name, Parameters& parameters, Starts starts,
                        u32 cell_bytes) {
  starts_ = std::move(starts);
  cell_bytes_ = cell_bytes;
  graph_ = parameters.graph_if_read();
  title_ = name;
  for (const auto& [option, value] : parameters.values()) {
    title_ +=
        std::visit([&](const auto& each) { return fmt::format(", {} = {}", option, each); }, value);
  }
  if (starts_.from.empty() || starts_.from.size() != starts_.to.size()) {
    throw InputError(
        fmt::format("the two starts of {} must have one length, which is not 0", name));
  }
  for (const State* start : {&starts_.from, &starts_.to}) {
    if (const std::string fault = fault_in(*start); !fault.empty()) {
      throw InputError(fmt::format("one of the starts of {} is wrong: {}", name, fault));
    }
  }
}

void ModelChain::vet(std::string_view name, const Program& program, bool updates_cell_a) const {
  if (const char* fault = program.draws.fault()) {
    throw InputError(fmt::format("in the draws of {}, {}", name, fault));
  }
  if (updates_cell_a && program.draws.a_range > program.cell_count) {
    throw InputError(fmt::format("{} updates cell move.a, with an a_range of {}, but has {} cells",
                                 name, program.draws.a_range, program.cell_count));
  }
  if (program.count_unsettled && program.unsettled == 0 && starts_.from != starts_.to) {
    throw InputError(fmt::format(
        "all cells of {} are settled at its start, though the two starts differ", name));
  }
}

State ModelChain::far_from(const State& state) const {
  return distance(state, starts_.from) > distance(state, starts_.to) ? starts_.from : starts_.to;
}

std::string ModelChain::fault_in(const State& state) const {
  if (const u64 largest = std::ranges::max(state); largest >> (8 * cell_bytes_) != 0) {
    return fmt::format("{} does not fit in a cell", largest);
  }
  return is_state(state) ? "" : "is_state says no";
}

std::optional<std::vector<State>> ModelChain::all_states(u32 limit) const {
  constexpr double work_per_state = 2e5;
  Memory host;
  Explorer explorer(one_copy(starts_.from, host), limit * work_per_state);
  explorer.require_work_for(1);
  for (const State* start : {&starts_.from, &starts_.to}) explorer.add(one_copy(*start, host));
  for (u32 x = 0; x < explorer.size() && explorer.size() <= limit; ++x) explorer.successors(x);
  if (explorer.size() > limit) return std::nullopt;

  std::vector<State> states(explorer.size(), State(size()));
  for (u32 x = 0; x < states.size(); ++x) {
    for (std::size_t i = 0; i < size(); ++i) {
      std::memcpy(&states[x][i], explorer.cells(x).data() + i * cell_bytes_, cell_bytes_);
    }
    if (!is_state(states[x])) {
      throw InputError(fmt::format("the rule reaches {}, which is_state refuses",
                                   in_quotes(state_name(*this, states[x]))));
    }
  }
  std::ranges::sort(states);
  return states;
}

}  // namespace taumix
