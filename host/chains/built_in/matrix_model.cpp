#include "host/chains/built_in/matrix_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/chains/state_spaces.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/probe.hpp"

namespace taumix::matrix {
namespace {

template <class JointLaw>
Program compile_law(JointLaw law) {
  return compile_pair(Pair<JointLaw>{law}, plain_layout<u32>());
}

/// Its state lists the occupied states, which are all at first.
template <class Table>
Program compile_grand(Table table, u32 states) {
  const Grand<Table> rule{table, states};
  const Layout<u32> layout{
      [rule](const State& occupied) {
        State cells(rule.taken(rule.states));
        cells[0] = static_cast<u32>(occupied.size() - 1);
        std::ranges::copy(occupied, &cells[rule.listed(0)]);
        return cells;
      },
      [](std::span<const u32> cells) { return State(&cells[1], &cells[1] + cells[0] + 1); },
      [](u32* cells) { std::sort(cells + 1, cells + 2 + cells[0]); }};
  State all(states);
  std::iota(all.begin(), all.end(), 0);
  return compile(rule, layout).starting_at({all});
}

}  // namespace

MatrixModel::MatrixModel(Transitions transitions, const Graph* walked, bool lazy)
    : walked_(walked),
      lazy_(lazy),
      transitions_(std::move(transitions)),
      weights_(to_weights(transitions_)),
      overlap_(overlap_of(weights_, size_)) {}

Chain MatrixModel::outline(std::string title, std::span<const std::string> labels) const {
  Chain chain{std::move(title), size_, numbered_states(size_)};
  chain.has_sweeps = false;
  chain.matrix = &transitions_;
  chain.remarks = remarks();
  chain.states.labels = labels;
  chain.states.far_from = [this](const State& state) {
    const std::vector<u32> distance = distances_from(transitions_, state[0]);
    const auto farthest = std::ranges::max_element(distance.rbegin(), distance.rend());
    return State{static_cast<u32>(distance.rend() - farthest - 1)};
  };
  chain.states.remote = [this, far_from = chain.states.far_from](const State& start) {
    const std::vector<double> f = slow_direction(transitions_);
    const auto [low, high] = std::ranges::minmax_element(f);
    std::vector<State> states{
        far_from(start), {static_cast<u32>(low - f.begin())}, {static_cast<u32>(high - f.begin())}};
    for (const u32 x : states_in_traps(transitions_)) states.push_back({x});
    return states;
  };
  chain.one_copy = [this](Memory& memory) {
    return compile_for_enumeration(Step{weights_.view(memory)}, plain_layout<u32>());
  };
  chain.probe = [this](const std::optional<Starts>&, Memory& memory) { return probe(memory); };
  chain.theorems = [this](double eps) -> std::vector<Theorem> {
    const auto [common, rest] = minorization_of(transitions_);
    if (common == 0) return {};
    return {{"Doeblin's bound", "ln ε/ln(1−m), m the sum of the column minima",
             geometric_time(common, rest, eps)}};
  };
  chain.defect = [this, labels] {
    return structure_of(transitions_).defect([&](u32 x) {
      return labels.empty() ? concat(x) : labels[x];
    });
  };
  return chain;
}

std::vector<Remark> MatrixModel::remarks() const {
  // Rounding can make two stretches that only touch overlap by a little.
  const double stretch = to_probability(overlap_.shared_stretch);
  const bool holds = stretch > 1e-14;
  std::vector<Remark> remarks{
      {std::string(shared_draw_remark), holds,
       holds
           ? concat("the shared-draw condition holds: one draw merges all states with probability ",
                    stretch, " or more")
           : "the shared-draw condition fails: under one shared draw, copies may never meet"}};
  if (const u64 coarse = entries_below_resolution(transitions_); coarse > 0) {
    remarks.push_back(
        {"entries_below_resolution", coarse,
         concat("entries that a step's resolution of 2^-64 erases or changes by over 0.1%: ",
                coarse)});
  }
  return remarks;
}

double MatrixModel::geometric_time(double chance, double complement, double eps) {
  if (complement == 0) return 1;
  const double steps = std::log(eps) / (chance < 0.5 ? std::log1p(-chance) : std::log(complement));
  // Where a small power is ε to the last digits, rounding must not add a step.
  const double fewer = std::floor(steps);
  return fewer >= 1 && fewer < 64 && std::pow(complement, fewer) <= eps * (1 + 1e-15) ? fewer
                                                                                      : steps;
}

double MatrixModel::draw_cost() const { return 6 + 2 * std::log2(row_length()); }

/// Calls `use` with the rows from which a copy draws quickest on its own.
Program MatrixModel::with_own_draws(Memory& memory, const auto& use) const {
  if (walked_ != nullptr) return use(WalkRows{{*walked_, memory}, u32{lazy_}});
  const std::scoped_lock lock(building_);
  if (!aliases_) aliases_.emplace(weights_, Weight{1} << 64);
  return use(aliases_->view(memory));
}

Program MatrixModel::grand(Memory& memory) const {
  return with_own_draws(memory, [&](auto rows) { return compile_grand(rows, size_); });
}

Program MatrixModel::grand_shared(Memory& memory) const {
  return compile_grand(weights_.view(memory), size_);
}

Program MatrixModel::optimal(Memory& memory) const {
  return compile_law(Optimal{weights_.view(memory)});
}

Program MatrixModel::independent(Memory& memory) const {
  return with_own_draws(
      memory, []<class Table>(Table rows) { return compile_law(Independent<Table>{rows}); });
}

Program MatrixModel::shared(Memory& memory) const {
  return compile_law(Shared{weights_.view(memory)});
}

Program MatrixModel::doeblin(Memory& memory) const {
  if (overlap_.total == 0) return independent(memory);
  const std::scoped_lock lock(building_);
  if (!rest_) {
    for (u32 x = 0; x < size_; ++x) {
      minima_.add(x, overlap_.column_minima[x]);
      weights_.for_each_in(x, [&](u32 y, Weight /*before*/, Weight weight) {
        rest_weights_.add(y, weight - overlap_.column_minima[y]);
      });
      rest_weights_.end_row();
    }
    minima_.end_row();
    rest_.emplace(rest_weights_, (Weight{1} << 64) - overlap_.total);
  }
  return compile_law(Doeblin{minima_.view(memory), rest_->view(memory)});
}

Probe MatrixModel::probe(Memory& memory) const {
  const std::vector<double> f = slow_direction(transitions_);
  std::vector<u32> order(size_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](u32 x) { return f[x]; });

  // Against π, the end that lies further from the mean stays apart for longer.
  std::vector<double> pi(walked_ != nullptr ? size_ : 0);
  for (u32 v = 0; v < pi.size(); ++v) pi[v] = walked_->degree(v) / (2.0 * walked_->edge_count());
  const double mean = std::inner_product(pi.begin(), pi.end(), f.begin(), 0.0);
  if (!pi.empty() && mean - f[order.front()] > f[order.back()] - mean) std::ranges::reverse(order);

  std::vector<u32> rank(size_);
  std::vector<double> law(pi.size());
  for (u32 i = 0; i < size_; ++i) {
    rank[order[i]] = i;
    if (!pi.empty()) law[i] = pi[order[i]];
  }
  return make_probe(
      Step{weights_.view(memory)}, plain_layout<u32>(),
      Measure<Score>{
          "the position along the slowest direction", {memory.place(std::move(rank))}, size_, law},
      {{order.back()}, {order.front()}});
}

}  // namespace taumix::matrix
