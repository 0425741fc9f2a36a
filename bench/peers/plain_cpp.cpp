// Usage: peer_cpp mt19937|xoshiro
// The plain C++ peer: one pair after another, on one core. It uses nothing of taumix. With mt19937
// it has every method, and with xoshiro those that all peers have.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "bench/peers/colorings.hpp"
#include "bench/peers/common_methods.hpp"
#include "bench/peers/generators.hpp"
#include "bench/peers/independent_sets.hpp"
#include "bench/peers/matrices.hpp"
#include "bench/peers/shuffles.hpp"
#include "bench/peers/tables.hpp"

namespace bench {
namespace {

template <class Random>
Totals run_pairs(auto rule, const auto& start, const Work work) {
  Totals totals;
  Random random(work.seed);
  auto cells = start.cells;
  const Stopwatch stopwatch;
  for (std::int64_t pair = 0; pair < work.pairs; ++pair) {
    std::ranges::copy(start.cells, cells.begin());
    int unsettled = start.unsettled;
    std::int64_t time = 0;
    for (; unsettled > 0 && time < work.cap; ++time) rule.step(cells.data(), unsettled, random);
    totals.add(static_cast<double>(time), unsettled == 0);
  }
  totals.seconds = stopwatch.seconds();
  return totals;
}

template <class Random>
constexpr auto runner_with = [](const auto& rule, const auto& start) -> Runner {
  return [=](const Work& work) { return run_pairs<Random>(rule, start, work); };
};

constexpr auto runner = runner_with<Mt19937>;

/// Makes a rule of a class that holds a whole pair.
template <class Pair>
struct WholePair {
  void step(Pair* pair, int& unsettled, auto& random) const {
    pair->step(random);
    unsettled = int{!pair->met()};
  }
};

template <class Pair>
Runner whole_pair_runner(const Pair& pair) {
  return runner(WholePair<Pair>{}, State<Pair>{{pair}, int{!pair.met()}});
}

Runner load_coloring(const Instance& instance, Graph graph) {
  const std::string method = instance.method();
  const int colors = instance.integer("--colors");
  if (method == "coloring/disagreement-bits/heat-bath") {
    return runner(DisagreementBits<true>{graph, colors}, all_unsettled(graph.n, Byte{1}));
  }
  if (method.starts_with("coloring/color-sets")) {
    const auto start = all_unsettled(graph.n, ~std::uint64_t{0} >> (64 - colors));
    return method.ends_with("heat-bath") ? runner(ColorSets<true>{graph, colors}, start)
                                         : runner(ColorSets<false>{graph, colors}, start);
  }
  const auto start = side_by_side<std::uint16_t>(instance);
  if (method == "coloring/jerrum") return runner(Jerrum{graph, colors}, start);
  if (method == "coloring/jerrum/heat-bath") return runner(HeatBathJerrum{graph, colors}, start);
  if (method == "coloring/identity/heat-bath")
    return runner(HeatBathIdentity{graph, colors}, start);
  return {};
}

Runner load_independent_set(const Instance& instance, Graph graph, HostTables& place) {
  const std::string method = instance.method();
  if (method == "independent-set/identity") {
    return runner(HardCoreIdentity{graph, insertion_probability(instance)},
                  side_by_side<Byte>(instance));
  }
  if (method == "independent-set-edge/identity") {
    return runner(EdgeMoves<Both<Byte>>{graph, place(edges_of(graph))},
                  side_by_side<Byte>(instance));
  }
  if (method == "independent-set-edge/bounding") {
    return runner(EdgeMoves<Occupancy>{graph, place(edges_of(graph))},
                  all_unsettled(graph.n, Unknown));
  }
  if (method == "independent-set-fixed/birth-death") {
    return runner(BirthDeath{static_cast<double>(graph.n), instance.real("--size"),
                             static_cast<double>(instance.max_degree())},
                  count_from(instance.integer("--size")));
  }
  if (method == "independent-set-fixed/matched" || method == "independent-set-fixed/swapped") {
    return whole_pair_runner(FixedSizePair(graph, instance, method.ends_with("swapped")));
  }
  return {};
}

Runner load_matrix(const Instance& instance, Graph graph, HostTables& place) {
  const std::string& method = instance.options.at("--method");
  const bool is_walk = instance.chain == "graph-walk";
  if (is_walk && !instance.options.contains("--lazy")) return {};
  const auto rows =
      is_walk ? lazy_walk_matrix(graph) : read_matrix(instance.options.at("--matrix"));
  const int n = static_cast<int>(rows.size());
  const MatrixStep by_rows{place(rows)};
  const LazyWalkStep by_edges{graph};

  if (method == "grand-shared") return runner(Grand<MatrixStep, true>{by_rows, n}, all_occupied(n));
  if (method == "grand") {
    return is_walk ? runner(Grand<LazyWalkStep, false>{by_edges, n}, all_occupied(n))
                   : runner(Grand<MatrixStep, false>{by_rows, n}, all_occupied(n));
  }
  const auto start = side_by_side<int>(instance);
  if (method == "shared") return runner(SteppedPair<MatrixStep, true>{by_rows}, start);
  if (method == "optimal") return runner(Optimal{by_rows.rows}, start);
  if (const Row minima = column_minima(rows); method == "doeblin" && minima.total() > 0) {
    return runner(Doeblin{place(std::vector{minima}), place(subtract(rows, minima))}, start);
  }
  if (method != "independent" && method != "doeblin") return {};
  return is_walk ? runner(SteppedPair<LazyWalkStep, false>{by_edges}, start)
                 : runner(SteppedPair<MatrixStep, false>{by_rows}, start);
}

Runner load_any_method(const Instance& instance, HostTables& place) {
  if (Runner common = load_common_method(instance, place, runner)) return common;
  const std::string& chain = instance.chain;
  const Graph graph = graph_of(instance, place);
  if (chain == "coloring") return load_coloring(instance, graph);
  if (chain.starts_with("independent-set")) return load_independent_set(instance, graph, place);
  if (chain == "matrix" || chain == "graph-walk") return load_matrix(instance, graph, place);
  if (chain == "riffle") return whole_pair_runner(RifflePair{instance.from, instance.to});

  const int n = instance.integer("-n");
  if (chain == "move-to-top") return runner(MoveToTop{n}, MoveToTop::start(instance));
  if (chain == "hypercube") return runner(Hypercube{n}, side_by_side<Byte>(instance));
  if (chain == "cycle") return runner(Cycle{n}, side_by_side<int>(instance));
  if (chain == "adjacent-transpositions") {
    return runner(AdjacentTranspositions{n}, side_by_side<int>(instance));
  }
  return {};
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const std::string generator = argc == 2 ? argv[1] : "";
  if (generator != "mt19937" && generator != "xoshiro") {
    std::cerr << "usage: peer_cpp mt19937|xoshiro\n";
    return 2;
  }
  HostTables tables;
  serve([&](const std::string& line) {
    tables = {};
    const Instance instance(line);
    return generator == "mt19937" ? load_any_method(instance, tables)
                                  : load_common_method(instance, tables, runner_with<Xoshiro>);
  });
}
