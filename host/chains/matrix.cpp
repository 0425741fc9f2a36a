#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/chains/matrix_chain.hpp"
#include "host/input/checked_matrix.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"

namespace taumix::matrix {

MatrixChain::MatrixChain(Transitions transitions)
    : transitions_(std::move(transitions)),
      weights_(to_weights(transitions_)),
      overlap_(overlap_of(weights_, size())) {}

std::vector<MethodInfo> MatrixChain::methods() {
  return {{"grand", MethodKind::BoundingChain, "all states at once, each with its own draw"},
          {"grand-shared", MethodKind::BoundingChain, "all states with one draw; may never meet"},
          {"optimal", MethodKind::Pair, "the best chance of meeting at each step"},
          {"doeblin", MethodKind::Pair, "together with the weight of the column minima"},
          {"independent", MethodKind::Pair, "separate draws"},
          {"shared", MethodKind::Pair, "one draw for both; may never meet"}};
}

std::vector<Remark> MatrixChain::remarks() const {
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

State MatrixChain::far_from(const State& state) const {
  const std::vector<u32> distance = distances_from(transitions_, state[0]);
  return {static_cast<u32>(distance.rend() -
                           std::ranges::max_element(distance.rbegin(), distance.rend()) - 1)};
}

std::vector<State> MatrixChain::remote_states(const State& start) const {
  const std::vector<double> f = slow_direction(transitions_);
  const auto [low, high] = std::ranges::minmax_element(f);
  std::vector<State> states{
      far_from(start), {static_cast<u32>(low - f.begin())}, {static_cast<u32>(high - f.begin())}};
  for (const u32 x : states_in_traps(transitions_)) states.push_back({x});
  return states;
}

double MatrixChain::geometric_time(double chance, double complement, double eps) {
  if (complement == 0) return 1;
  const double steps = std::log(eps) / (chance < 0.5 ? std::log1p(-chance) : std::log(complement));
  // Where a small power is ε to the last digits, rounding must not add a step.
  const double fewer = std::floor(steps);
  return fewer >= 1 && fewer < 64 && std::pow(complement, fewer) <= eps * (1 + 1e-15) ? fewer
                                                                                      : steps;
}

std::vector<Theorem> MatrixChain::theorems(double eps) const {
  const auto [common, rest] = minorization_of(transitions_);
  if (common == 0) return {};
  return {{"Doeblin's bound", "ln ε/ln(1−m), m the sum of the column minima",
           geometric_time(common, rest, eps)}};
}

std::string MatrixChain::defect() const {
  return structure_of(transitions_).defect([&](u32 x) { return state_name(*this, {x}); });
}

Outlook MatrixChain::outlook(std::string_view method) const {
  const double row = static_cast<double>(weights_.entry_count()) / size();
  const double draw = 6 + 2 * std::log2(row);
  if (method == "optimal") return {2 * draw + 2 * row};
  // Under a shared draw many copies may stay apart for good; otherwise few do for long.
  if (method == "grand-shared") return {draw * size() / 2};
  return {draw * (method == "grand" ? 4 : 2)};
}

const AliasTable& MatrixChain::aliases() const {
  const std::scoped_lock lock(building_);
  if (!aliases_) aliases_.emplace(weights_, Weight{1} << 64);
  return *aliases_;
}

Doeblin MatrixChain::doeblin(Memory& memory) const {
  const std::scoped_lock lock(building_);
  if (!rest_) {
    for (u32 x = 0; x < size(); ++x) {
      minima_.add(x, overlap_.column_minima[x]);
      weights_.for_each_in(x, [&](u32 y, Weight /*before*/, Weight weight) {
        rest_weights_.add(y, weight - overlap_.column_minima[y]);
      });
      rest_weights_.end_row();
    }
    minima_.end_row();
    rest_.emplace(rest_weights_, (Weight{1} << 64) - overlap_.total);
  }
  return {minima_.view(memory), rest_->view(memory)};
}

Program MatrixChain::program(std::string_view method, const Starts& starts, Memory& memory) const {
  const auto pair = [&]<class JointLaw>(JointLaw law) {
    return compile(Pair<JointLaw>{law}, side_by_side<u32>(starts.from, starts.to));
  };
  const auto grand = [&]<class Table>(Table table) {
    const Grand<Table> rule{table, size()};
    return compile(rule, rule.all_occupied());
  };
  const auto with_own_draws = [&]<class Table>(Table table) {
    return method == "grand" ? grand(table) : pair(Independent<Table>{table});
  };
  if (method == "doeblin" && overlap_.total > 0) return pair(doeblin(memory));
  if (method == "shared") return pair(Shared{weights_.view(memory)});
  if (method == "optimal") return pair(Optimal{weights_.view(memory)});
  if (method == "grand-shared") return grand(weights_.view(memory));
  if (const auto walk = walk_rows(memory)) return with_own_draws(*walk);
  return with_own_draws(aliases().view(memory));
}

Program MatrixChain::one_copy(const State& start, Memory& memory) const {
  return compile_for_enumeration(Step{weights_.view(memory)}, start);
}

Probe MatrixChain::probe(const std::optional<Starts>& /*starts*/, Memory& memory) const {
  const std::vector<double> f = slow_direction(transitions_);
  std::vector<u32> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](u32 x) { return f[x]; });

  // Against π, the end that lies further from the mean stays apart for longer.
  const std::vector<double> pi = stationary_law();
  const double mean = std::inner_product(pi.begin(), pi.end(), f.begin(), 0.0);
  if (!pi.empty() && mean - f[order.front()] > f[order.back()] - mean) std::ranges::reverse(order);

  std::vector<u32> rank(size());
  std::vector<double> law(pi.size());
  for (u32 i = 0; i < size(); ++i) {
    rank[order[i]] = i;
    if (!pi.empty()) law[i] = pi[order[i]];
  }
  return make_probe(
      Step{weights_.view(memory)},
      Measure<Score>{
          "the position along the slowest direction", {memory.place(std::move(rank))}, size(), law},
      {{order.back()}, {order.front()}});
}

namespace {

CheckedMatrix load(Parameters& parameters) {
  const MatrixLayout layout{parameters.flag("normalize"), parameters.flag("transpose")};
  if (const RawMatrix* given = parameters.given_matrix()) return check_matrix(*given, layout);
  return load_matrix(parameters.path("matrix"), layout);
}

class Description final : public MatrixChain {
 public:
  explicit Description(Parameters& parameters) : Description(load(parameters)) {}

  std::string title() const override {
    return concat("matrix ", input_.name, " (", size(), size() == 1 ? " state)" : " states)");
  }
  std::span<const std::string> labels() const override { return input_.labels; }

  std::vector<Remark> remarks() const override {
    std::vector<Remark> remarks = MatrixChain::remarks();
    if (input_.rescaled_rows > 0) {
      remarks.push_back({"rescaled_rows", input_.rescaled_rows,
                         concat("rows rescaled to sum to 1: ", input_.rescaled_rows)});
    }
    return remarks;
  }

 private:
  explicit Description(CheckedMatrix input)
      : MatrixChain(std::exchange(input.transitions, {})), input_(std::move(input)) {}

  CheckedMatrix input_;
};

}  // namespace

extern ChainType type() {
  return {
      .name = "matrix",
      .summary = "any chain, from its transition matrix",
      .example = "--matrix examples/weather.csv",
      .options = {{"matrix", "FILE", "a CSV, Matrix Market or PRISM file, or - for standard input"},
                  {"normalize", "", "divide each row by its sum"},
                  {"transpose", "", "the file has a column for each state"}},
      .methods = MatrixChain::methods(),
      .create = create_chain<Description>};
}

}  // namespace taumix::matrix
