#include "host/chains/explorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "host/base/numbers.hpp"
#include "taumix/detail/stop.hpp"

namespace taumix {
namespace {

constexpr std::size_t most_bytes = std::size_t{2} << 30;
constexpr double choice_cost = 20;

bool uses_unrounded(const Draws& draws, Cuts cuts) {
  return cuts == Cuts::Unrounded && draws.unrounded_cuts.size() == draws.cuts.size();
}

/// Each face is a difference of the rarer sides, so that a tiny one keeps its precision.
std::vector<double> law_between(std::vector<CutSides> cuts) {
  for (CutSides& cut : cuts) {
    cut = {std::max(cut.below, least_probability), std::max(cut.above, least_probability)};
  }
  cuts.push_back({1, 0});
  std::vector<double> law;
  for (CutSides previous{0, 1}; const CutSides& cut : cuts) {
    const double face = cut.below <= 0.5 ? cut.below - previous.below : previous.above - cut.above;
    law.push_back(std::max(face, 0.0));
    previous = cut;
  }
  return law;
}

std::vector<double> law_of_b(const Draws& draws, Cuts cuts) {
  std::vector<double> law;
  if (draws.cuts.empty()) {
    law.assign(draws.b_range, 1.0 / draws.b_range);
    return law;
  }
  if (uses_unrounded(draws, cuts)) return law_between(draws.unrounded_cuts);
  u64 previous = 0;
  for (const u64 cut : draws.cuts) {
    law.push_back(std::ldexp(static_cast<double>(cut - std::exchange(previous, cut)), -64));
  }
  law.push_back(std::ldexp(static_cast<double>(~previous) + 1, -64));
  return law;
}

Transitions without_underflow(const Transitions& matrix) {
  Transitions raised;
  for (u32 x = 0; x < matrix.size(); ++x) {
    std::vector<Entry> row(matrix.row(x).begin(), matrix.row(x).end());
    for (Entry& entry : row) entry.probability = std::max(entry.probability, least_probability);
    raised.add_row(std::move(row));
  }
  return raised;
}

TooLarge too_many_moves() {
  return TooLarge{"this instance has too many moves to enumerate; try a smaller one"};
}

}  // namespace

Explorer::Explorer(Program program, const Starts& first, double work, Cuts cuts)
    : program_(std::move(program).starting_at(first)),
      b_law_(law_of_b(program_.draws, cuts)),
      work_(work),
      work_left_(work) {
  intern(program_.start.words);
}

State Explorer::state(u32 index) const {
  std::vector<u64> cells(program_.start.words.size());
  std::memcpy(cells.data(), cells_[index]->data(), program_.start.bytes());
  return program_.decode(cells.data(), program_.start.count).from;
}

void Explorer::expect_to_explore_all() {
  explores_all_ = true;
  if (!has_met(0)) budget_for(program_.start.words);
}

double Explorer::step_cost() const { return 100 + static_cast<double>(program_.start.bytes()) / 4; }

void Explorer::require_work_for(double states) const {
  const double moves = program_.draws.a_range * static_cast<double>(b_law_.size());
  if (states * moves * step_cost() > work_left_) throw too_many_moves();
}

void Explorer::require_work_to_finish(double fraction_done) const {
  // What is left may be cheaper, so this ends only what is well out of reach.
  if ((work_ - work_left_) / fraction_done > 1.5 * work_) throw too_many_moves();
}

u32 Explorer::intern(const std::vector<u64>& cells) {
  key_.assign(reinterpret_cast<const char*>(cells.data()), program_.start.bytes());
  const auto [entry, is_new] = numbers_.try_emplace(key_, size());
  if (is_new) {
    const bool met =
        program_.code.count_unsettled != nullptr && program_.count_unsettled(cells.data()) == 0;
    cells_.push_back(&entry->first);
    met_.push_back(met);
    if (size() * (key_.size() + 512) > most_bytes) {
      throw TooLarge("this method has too many states to enumerate; try a smaller instance");
    }
    if (explores_all_ && !met) budget_for(cells);
  }
  return entry->second;
}

/// Judges a state's tree of draws by its first path.
void Explorer::budget_for(std::vector<u64> cells) {
  Script first_path;
  program_.code.follow_script(program_.rule.get(), {0, 0}, first_path, cells.data(),
                              program_.start.count);
  const double cost = step_cost() + choice_cost * static_cast<double>(first_path.choices());
  least_total_work_ += program_.draws.a_range * cost * first_path.fewest_paths();
  if (least_total_work_ > work_) throw too_many_moves();
}

std::vector<Entry> Explorer::successors(u32 index) {
  throw_if_stopped();
  std::unordered_map<u32, double> law;
  std::vector<u64> cells(program_.start.words.size());
  for (u32 a = 0; a < program_.draws.a_range; ++a) {
    for (u32 b = 0; b < b_law_.size(); ++b) {
      for (bool more = b_law_[b] > 0; more; more = script_.next_path()) {
        std::memcpy(cells.data(), cells_[index]->data(), program_.start.bytes());
        program_.code.follow_script(program_.rule.get(), {a, b}, script_, cells.data(),
                                    program_.start.count);
        if (program_.tidy) program_.tidy(cells.data());
        const double cost = step_cost() + choice_cost * static_cast<double>(script_.choices());
        work_left_ -= cost;
        // The estimate is rough, so it ends only what is far out of reach.
        if (cost * script_.estimated_paths() / 30 > work_left_) throw too_many_moves();
        law[intern(cells)] += b_law_[b] * script_.probability();
      }
    }
  }
  std::vector<Entry> entries;
  entries.reserve(law.size());
  for (const auto& [next, weight] : law) entries.push_back({next, weight / program_.draws.a_range});
  return entries;
}

EnumeratedChain enumerate_chain(const Chain& chain, u32 most_states, double work, Cuts cuts) {
  auto states = chain.states.all(most_states);
  if (!states) {
    throw TooLarge(fmt::format("this takes chains of at most {} states, and this one has more",
                               grouped(most_states)));
  }
  if (states->empty()) throw InputError("this chain has no state at all");
  const Transitions* matrix = chain.matrix;
  if (matrix != nullptr && cuts == Cuts::Unrounded) {
    return {std::move(*states), without_underflow(*matrix)};
  }

  Memory host;
  const Program step = chain.one_copy(host);
  Explorer explorer(step, {states->front()}, work, cuts);
  explorer.require_work_for(static_cast<double>(states->size()));
  for (const State& state : *states) explorer.add({state});

  Transitions transitions;
  for (u32 x = 0; x < states->size(); ++x) transitions.add_row(explorer.successors(x));
  if (explorer.size() != states->size()) {
    throw std::logic_error("the chain's step leaves its list of states");
  }
  const std::size_t rounded_cuts = uses_unrounded(step.draws, cuts) ? 0 : step.draws.cuts.size();
  const double thresholds = matrix != nullptr ? matrix->size() : static_cast<double>(rounded_cuts);
  return {std::move(*states), std::move(transitions), std::ldexp(thresholds, -64)};
}

std::vector<double> exact_survival(const Program& program, u32 steps, double work) {
  Explorer explorer(program, {}, work);
  explorer.expect_to_explore_all();
  Transitions transitions;
  for (u32 x = 0; x < explorer.size(); ++x) {
    transitions.add_row(explorer.has_met(x) ? std::vector<Entry>() : explorer.successors(x));
  }
  if (static_cast<double>(transitions.entry_count()) * steps > work) throw too_many_moves();

  std::vector<double> law(explorer.size());
  law[0] = 1;
  std::vector<double> survival(steps + 1);
  for (double& apart : survival) {
    for (u32 x = 0; x < explorer.size(); ++x) apart += explorer.has_met(x) ? 0 : law[x];
    std::vector<double> next(law.size());
    transitions.step(law, next);
    law = std::move(next);
  }
  return survival;
}

}  // namespace taumix
