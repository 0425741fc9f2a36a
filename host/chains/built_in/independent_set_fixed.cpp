#include "taumix/chains/independent_set_fixed.hpp"

#include <algorithm>
#include <cmath>

#include "host/chains/graph_model.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::independent_set_fixed {
namespace {

/// A move names a member by its place in a list. So a decoded set has that place, counted from 1,
/// where any other has a 1.
State members_of(const State& set) {
  State members;
  for (u32 v = 0; v < set.size(); ++v) {
    if (set[v] != 0) members.push_back(v);
  }
  std::ranges::stable_sort(members, {}, [&](u32 v) { return set[v]; });
  return members;
}

State set_of(std::span<const u32> members, u32 vertices) {
  State set(vertices);
  for (u32 place = 0; const u32 v : members) set[v] = ++place;
  return set;
}

struct Model : GraphModel {
  u32 k;

  explicit Model(Parameters& parameters)
      : GraphModel(parameters), k(parameters.integer("size", 1, n, "the number of vertices")) {}

  Chain describe(Parameters& parameters) const {
    const Layout<u32> layout{
        [this](const State& set) {
          State cells(n);
          for (const u32 v : members_of(set)) {
            cells[v] = 1;
            cells.push_back(v);
          }
          return cells;
        },
        [this](std::span<const u32> cells) { return set_of(cells.subspan(n), n); },
        [this](u32* cells) { std::sort(cells + n, cells + n + k); }};
    Chain chain = outline(concat("independent-set-fixed, size ", k, on_graph(parameters)),
                          independent_sets(graph, k), layout,
                          [this](Memory& memory) { return Relocation{{graph, memory}, k}; });
    chain.theorems = [this](double eps) {
      std::vector<Theorem> theorems;
      for (const u32 factor : {2, 3}) {
        if (slack(factor) <= 0) continue;
        theorems.push_back({factor == 2 ? "swapped coupling" : "matched coupling",
                            concat("kn·ln(k/ε)/(n−", factor, "(Δ+1)(k−1))"),
                            contraction_time(factor, eps)});
      }
      return theorems;
    };
    return chain;
  }

  Program birth_death(Memory& /*memory*/) const {
    return compile_process(BirthDeath{n, k, graph.max_degree()}, {has_one_state() ? 0 : k});
  }

  Outlook birth_death_outlook() const {
    if (slack(2) > 0 || has_one_state()) return {2, pair_outlook().meets_within};
    return {.obstacle =
                concat("birth-death needs n > 2(Δ+1)(k−1), which here allows a --size of at most ",
                       (n - 1) / (2 * (graph.max_degree() + 1)) + 1)};
  }

  template <bool Swapped>
  Program pair(Memory& memory) const {
    Memory host;
    const Coupling on_host({graph, host}, k, Swapped);
    const auto encode = [=, this](const Starts& sets) {
      std::vector<u32> storage(on_host.cell_count());
      const CellArray<u32> cells{storage.data()};
      std::ranges::copy(members_of(sets.from), &storage[on_host.member_cell(0)]);
      for (u32 v = 0; v < n; ++v)
        on_host.toggle(v, (sets.from[v] != 0 ? Coupling::in_x : 0) | sets.to[v] * Coupling::in_y,
                       cells);
      return storage;
    };
    const auto decode = [=, this](std::span<const u32> cells) {
      Starts sets{set_of(cells.subspan(on_host.member_cell(0), k), n), State(n)};
      for (u32 v = 0; v < n; ++v) sets.to[v] = on_host.owners(v, cells) / Coupling::in_y;
      return sets;
    };
    const auto tidy = [=, this](u32* cells) {
      std::ranges::sort(std::span(cells + on_host.member_cell(0), k));
    };
    return compile(Coupling({graph, memory}, k, Swapped),
                   Layout<u32, Starts>{encode, decode, tidy});
  }

  Outlook pair_outlook() const {
    return {20 + 4 * graph.mean_degree(), slack(2) > 0 ? contraction_time(2, 0.01) : 0};
  }

  bool has_one_state() const { return independent_sets(graph, k).has_one_state; }
  double slack(u32 factor) const { return n - factor * (graph.max_degree() + 1.0) * (k - 1); }
  double contraction_time(u32 factor, double eps) const {
    return static_cast<double>(k) * n * (std::log(k) - std::log(eps)) / slack(factor);
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"independent-set-fixed", "moving one vertex of an independent set of fixed size",
       "--graph torus:16x16 --size 10",
       graph_options({{"size", "K", "the number of vertices in a set"}})},
      {{{"birth-death", MethodKind::DominatingProcess,
         "a walk above any pair's distance; needs n > 2(Δ+1)(k−1)"},
        &Model::birth_death,
        &Model::birth_death_outlook},
       {{"swapped", MethodKind::Pair, "matched vertices move, blocked targets are paired"},
        &Model::pair<true>,
        &Model::pair_outlook},
       {{"matched", MethodKind::Pair, "matched vertices move to the same target"},
        &Model::pair<false>,
        &Model::pair_outlook}});
}

}  // namespace taumix::independent_set_fixed
