// Each rule against a plain model of its definition, move for move.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "host/chains/weights.hpp"
#include "taumix/chains/independent_set.hpp"
#include "taumix/chains/independent_set_edge.hpp"
#include "taumix/chains/ising.hpp"
#include "taumix/detail/views.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/stepping.hpp"

namespace taumix::test {
namespace {

using Deck = std::vector<u32>;
using Set = std::set<u32>;

void expect_shuffle_follows(const std::string& name, const auto& model) {
  Deck deck{3, 0, 5, 1, 6, 2, 4};
  Memory memory;
  const Chain chain = load_chain(request(name + " -n 7")).chain;
  ProgramStepper shuffle(chain.one_copy(memory), {deck});
  for (int step = 0; step < 1000; ++step) {
    const Move move = shuffle.random_move();
    shuffle.apply(move);
    model(deck, move);
    ASSERT_EQ(shuffle.states().from, deck);
    ASSERT_TRUE(shuffle.has_cells_of({deck}));
  }
}

TEST(Rules, MoveToTop) {
  expect_shuffle_follows("move-to-top", [](Deck& deck, Move move) {
    std::erase(deck, move.a);
    deck.insert(deck.begin(), move.a);
  });
}

TEST(Rules, Transpositions) {
  expect_shuffle_follows("transpositions", [](Deck& deck, Move move) {
    std::swap(*std::ranges::find(deck, move.a), deck[move.b]);
  });
}

Set closed_neighborhood(const Graph& graph, const Set& set, const Set& without) {
  Set near;
  for (const u32 v : set) {
    if (without.contains(v)) continue;
    near.insert(v);
    near.insert(graph.neighbors(v).begin(), graph.neighbors(v).end());
  }
  return near;
}

void try_move(const Graph& graph, Set& set, u32 v, u32 w) {
  if (closed_neighborhood(graph, set, {v}).contains(w)) return;
  set.erase(v);
  set.insert(w);
}

void expect_fixed_size_coupling(bool swapped) {
  constexpr u32 n = 180;
  constexpr u32 k = 45;
  const Graph graph = load_graph("grid:12x15");
  Memory memory;
  const Chain chain =
      load_chain(request("independent-set-fixed --graph grid:12x15 --size 45")).chain;

  Set x;
  Set y;
  std::vector<u32> members;
  std::vector<u32> x_bits(n);
  std::vector<u32> y_bits(n);
  for (u32 i = 0; i < k; ++i) {
    members.push_back(2 * i);
    x_bits[*x.insert(2 * i).first] = 1;
    y_bits[*y.insert(2 * i + 60).first] = 1;
  }
  ProgramStepper pair(chain.recipes.at(swapped ? "swapped" : "matched").build(memory),
                      {x_bits, y_bits});
  for (int step = 0; step < 3000; ++step) {
    const auto [i, w] = pair.random_move();
    pair.apply({i, w});
    const u32 v = members[i];
    const u32 w_in_y = swapped && y.contains(v) ? swapped_image(w, closed_neighborhood(graph, x, y),
                                                                closed_neighborhood(graph, y, x))
                                                : w;
    try_move(graph, y, swapped_image(v, x, y), w_in_y);
    try_move(graph, x, v, w);
    if (!x.contains(v)) members[i] = w;

    const Starts sets = pair.states();
    for (u32 u = 0; u < n; ++u) {
      ASSERT_EQ(sets.from[u] != 0, x.contains(u));
      ASSERT_EQ(sets.to[u], y.count(u));
    }
    ASSERT_TRUE(pair.has_cells_of(sets));
    ASSERT_EQ(low_half(pair.first_word()),
              std::ranges::count_if(x, [&](u32 u) { return !y.contains(u); }));
  }
}

TEST(Rules, MatchedSets) { expect_fixed_size_coupling(false); }
TEST(Rules, SwappedSets) { expect_fixed_size_coupling(true); }

/// Every start, valid or not, must stay within the bounding chain.
template <class Bounding>
void expect_encloses_every_copy(const Bounding& rule, u32 sites, u32 cuts = 0) {
  for (u32 start = 0; start < (1U << sites); ++start) {
    std::vector<u8> bits(sites + 1);  // with the cell that padded views read
    for (u32 v = 0; v < sites; ++v) bits[v] = (start >> v) & 1;
    Stepper copy(rule.chain, bits);
    std::vector unknown(sites, trit::unknown);
    unknown.push_back(trit::zero);
    Stepper bound(rule, unknown);
    for (int step = 0; step < 400; ++step) {
      const Move move = bound.random_move(cuts);
      bound.apply(move);
      copy.apply(move);
      for (u32 v = 0; v < sites; ++v) {
        const u8 known = copy.cells()[v] == 1 ? trit::one : trit::zero;
        ASSERT_TRUE(bound.cells()[v] == trit::unknown || bound.cells()[v] == known);
      }
    }
    ASSERT_TRUE(std::ranges::all_of(bound.cells(), Bounding::settled));
  }
}

TEST(Rules, BoundingChainsEncloseEveryCopy) {
  Memory memory;
  for (const char* family : {"grid:2x3", "cube:3", "complete:5", "complete:7"}) {
    SCOPED_TRACE(family);
    const Graph graph = load_graph(family);
    const auto edges = graph.edges();
    expect_encloses_every_copy(
        independent_set_edge::Bounding{{}, {{graph, memory}, graph.edge_count(), edges.data()}},
        graph.vertex_count());
    with_fastest_adjacency(graph, memory, [&]<class View>(View view) {
      expect_encloses_every_copy(independent_set::Bounding<View>{{}, {view}}, view.vertices, 1);
      for (const u32 disfavored : {0, 1}) {
        expect_encloses_every_copy(ising::Bounding<View>{{}, {view, disfavored}}, view.vertices,
                                   (graph.is_regular() ? 1 : 2) * graph.max_degree() + 1);
      }
    });
  }
}

TEST(PaddedAdjacency, ShowsEachNeighborOnceAndPadsOnlyWhereThatIsCheap) {
  const std::vector<std::pair<const char*, u32>> cases{
      {"tree:3,3", 1}, {"bipartite:1x40", 1}, {"bipartite:9x14", 4}, {"gnp:6,0", 1}};
  for (const auto& [family, least_chunks] : cases) {
    Memory memory;
    const Graph graph = load_graph(family);
    const AnyAdjacency view(graph, memory);
    for (u32 v = 0; v < view.vertices; ++v) {
      std::vector<u32> expected(graph.neighbors(v).begin(), graph.neighbors(v).end());
      expected.resize(std::size_t{4} * std::max((graph.degree(v) + 3) / 4, least_chunks),
                      view.vertices);
      std::vector<u32> shown;
      for_each_neighbor(view, v, [&](u32 w) { shown.push_back(w); });
      EXPECT_EQ(shown, expected) << family;
    }
  }
}

TEST(AliasTable, HasExactlyTheWeightsOfItsRow) {
  using matrix::Weight;
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    std::map<u32, Weight> expected;
    Weight total = 0;
    for (u32 column = 0, columns = 1 + random() % 20; column < columns; ++column) {
      total += expected[column] = 1 + (random() >> (5 + random() % (trial % 3 == 0 ? 2 : 59))) %
                                          (trial % 7 == 0 ? 3 : ~u64{0});
    }
    if (trial % 2 == 0) expected[0] += (Weight{1} << 64) - std::exchange(total, Weight{1} << 64);
    matrix::WeightTable weights;
    for (const auto& [column, weight] : expected) weights.add(column, weight);
    weights.end_row();

    Memory memory;
    const matrix::AliasTable table(weights, total);
    const matrix::AliasRows view = table.view(memory);
    const Weight width = Weight{1} << view.rows[0].shift;
    std::map<u32, Weight> found;
    for (Weight begin = 0; begin < total; begin += width) {
      const auto& bucket = view.buckets[begin / width];
      const Weight end = std::min(begin + width, total);
      const Weight split = std::clamp(Weight{bucket.last_of_low} + 1, begin, end);
      found[bucket.low] += split - begin;
      found[bucket.high] += end - split;
    }
    ASSERT_TRUE(found == expected) << trial;
  }
}

double plus_probability(const ising::HeatBath<Adjacency>& rule, const std::vector<u64>& cuts, u32 v,
                        u32 plus_neighbors) {
  const auto point = [&](u32 i) {
    return i < cuts.size() ? std::ldexp(static_cast<double>(cuts[i]), -64) : 1;
  };
  double probability = 0;
  for (u32 b = 0; b <= cuts.size(); ++b) {
    probability += rule.new_spin({v, b}, plus_neighbors) * (point(b) - (b > 0 ? point(b - 1) : 0));
  }
  return probability;
}

TEST(Rules, IsingHasTheHeatBathProbabilities) {
  Memory memory;
  for (const char* family : {"tree:3,2", "cycle:5"}) {
    const Graph graph = load_graph(family);
    for (const double beta : {0.7, -0.4, 0.0}) {
      const ising::HeatBath<Adjacency> rule{{graph, memory}, u32{beta < 0}};
      const Chain chain =
          load_chain(request(concat("ising --field -0.3 --graph ", family, " --beta ", beta)))
              .chain;
      const std::vector<u64> cuts = chain.one_copy(memory).draws.cuts;
      for (u32 v = 0; v < graph.vertex_count(); ++v) {
        for (u32 plus = 0; plus <= graph.degree(v); ++plus) {
          const double m = 2.0 * plus - graph.degree(v);
          EXPECT_NEAR(plus_probability(rule, cuts, v, plus),
                      1 / (1 + std::exp(-2 * (beta * m - 0.3))), 1e-14);
        }
      }
    }
  }
}

}  // namespace
}  // namespace taumix::test
