#include "taumix/graph.hpp"

#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "taumix/error.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;
using Edges = std::vector<Edge>;

auto figures(const Graph& graph) {
  return std::tuple(graph.vertex_count(), graph.edge_count(), graph.min_degree(),
                    graph.max_degree());
}

TEST(Families, HaveTheirTextbookSizes) {
  const std::map<std::string, std::tuple<u32, u32, u32, u32>> expected{
      {"path:1", {1, 0, 0, 0}},
      {"path:5", {5, 4, 1, 2}},
      {"cycle:7", {7, 7, 2, 2}},
      {"complete:6", {6, 15, 5, 5}},
      {"bipartite:2x5", {7, 10, 2, 5}},
      {"grid:3x4", {12, 17, 2, 4}},
      {"grid:3x3x3", {27, 54, 3, 6}},
      {"torus:4x5", {20, 40, 4, 4}},
      {"torus:2x5", {10, 15, 3, 3}},
      {"torus:3x4x5", {60, 180, 6, 6}},
      {"cube:4", {16, 32, 4, 4}},
      {"tree:3,2", {13, 12, 1, 4}},
      {"tree:1,3", {4, 3, 1, 2}},
      {"regular:100,3", {100, 150, 3, 3}},
      {"regular:20,10", {20, 100, 10, 10}},
      {"regular:21,18", {21, 189, 18, 18}},
      {"regular:8,7", {8, 28, 7, 7}},
      {"gnp:9,1", {9, 36, 8, 8}},
      {"gnp:9,0", {9, 0, 0, 0}}};
  for (const auto& [family, sizes] : expected) {
    const Graph graph = load_graph(family);
    EXPECT_EQ(figures(graph), sizes) << family;
    EXPECT_EQ(graph.dropped().repeats + graph.dropped().loops, 0) << family;
  }
  EXPECT_EQ(load_graph("grid:2x3").edges(),
            (Edges{{0, 1}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {4, 5}}));
}

TEST(Families, RandomOnesHaveEachEdgeEquallyOften) {
  constexpr u64 draws = 3000;
  for (const auto& [family, probability] :
       {std::pair{"gnp:6,0.3", 0.3}, {"regular:6,2", 0.4}, {"regular:6,4", 0.8}}) {
    std::map<std::pair<u32, u32>, u64> counts;
    for (u64 seed = 0; seed < draws; ++seed) {
      for (const auto [u, v] : load_graph(family, seed).edges()) ++counts[{u, v}];
    }
    EXPECT_EQ(counts.size(), 15);
    for (const auto& [edge, count] : counts)
      EXPECT_TRUE(is_plausible_count(count, draws, probability));
  }
  EXPECT_TRUE(is_plausible_count(load_graph("gnp:100000,1e-5").edge_count(), 4'999'950'000, 1e-5));
  EXPECT_EQ(load_graph("regular:50,3", 4).edges(), load_graph("regular:50,3", 4).edges());
}

TEST(Families, ImpossibleOnesSayWhatIsAllowed) {
  const std::map<std::string, std::string> expected{
      {"regular:5,3", "must be even"},
      {"regular:5,5", "from 0 to 4"},
      {"cycle:2", "from 3 to"},
      {"torus:4", "torus:AxB[xC]"},
      {"gnp:5,1.5", "from 0 to 1"},
      {"complete:10000000", "up to 1,000,000,000 edges"},
      {"tree:10,400", "100,000,000 vertices"},
      {"wheel:5", "neither a file nor a family"},
      {"no-such-file", "No such file"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { load_graph(entry.first); }), HasSubstr(entry.second));
  }
}

Graph from_text(const std::string& text, const std::string& name = "graph.txt") {
  return load_graph(Scratch().write(name, text));
}

TEST(GraphFiles, DimacsDropsRepeatsLoopsAndWeightsButKeepsIsolatedVertices) {
  for (const char* format : {"edge", "col", "band", "edges"}) {
    const Graph graph = from_text(concat(
        "c a path\n\np ", format, "  5 5\nn 1 7\ne 1 2 9\ne 2 1 9\ne 3 3 1\ne\t2 3 4\ne 1 2 9"));
    EXPECT_EQ(graph.vertex_count(), 5);
    EXPECT_EQ(graph.edges(), (Edges{{0, 1}, {1, 2}}));
    EXPECT_EQ(graph.dropped().repeats, 2);
    EXPECT_EQ(graph.dropped().loops, 1);
    EXPECT_EQ(graph.dropped().weights, Weights::Unequal);
  }
}

TEST(GraphFiles, HoweverAPathIsSavedItIsTheSamePath) {
  for (const char* text :
       {"0 1\n1 2\n2 3\n", "30 20\n10 20\n30 400", "\uFEFF1\t2\r\n2\t3\r\n\r\n3\t4\r\n",
        "# comment\n% too\n1 2 0.5\n2 3 0.5\n3 4 0.5 # last\n", "1 2\r2 3\r3 4\r",
        "0 1 {}\n1 2 {}\n2 3 {}\n", "a b\nb c\nc d\n", "p q\nq r\nr s\n", "1.0 2.0\n2 03\n3e0 4\n",
        "Source,Target\nAnn Lee,Bo\nBo, Cy\n\"Cy\",Di\n,\n", "left;right\n1;2\n2;3\n3;4\n",
        "gene 1\tgene 2\ngene 2\tgene 3\ngene 3\tx (y)\n", "u,v,weight\na,b,1\nb,c,1\nc,d,1\n",
        "p tw 4 3\n1 2\n2 3\n3 4\n", "p edge 4 6\r\ne 1 2\r\ne 2 3\r\ne 3 4\r\n"}) {
    const Graph graph = from_text(text);
    EXPECT_EQ(graph.edges(), (Edges{{0, 1}, {1, 2}, {2, 3}})) << text;
    EXPECT_EQ(graph.vertex_count(), 4) << text;
    EXPECT_NE(graph.dropped().weights, Weights::Unequal) << text;
  }
  EXPECT_EQ(from_text("0 1 {'weight': 2}\n1 2 {'weight': 3}\n").dropped().weights,
            Weights::Unequal);
  EXPECT_EQ(from_text("0 1 -1\n1 2 -1\n").dropped().weights, Weights::Unequal);
  EXPECT_EQ(from_text("0 1 3\n1 2 3\n").dropped().weights, Weights::Equal);
  EXPECT_EQ(from_text("0 1 1.0\n1 2 1\n").dropped().weights, Weights::None);
}

TEST(GraphFiles, BadOnesNameTheLineAndTheCause) {
  const std::map<std::string, std::string> expected{
      {"p edge 3 1\ne 1 4\n", "graph.txt, line 2: vertex '4' is not from 1 to 3"},
      {"p edge 3 1\nc\ne 0 1\n", "line 3: vertex '0'"},
      {"p edge 3 1\ne 1\n", "line 2: an edge needs two vertices"},
      {"p edge 3 1\nedge 1 2\n", "line 2: expected an edge"},
      {"p edge 9 7\ne 1 2\n", "declares 7 edges but 1 follow"},
      {"p edge 1000000000000 1\n", "line 1: a graph may have"},
      {"p cnf 3 1\n1 2 0\n", "line 1: expected the header of a graph"},
      {"e 1 2\ne 2 3\n", "line 1: a DIMACS edge needs a header"},
      {"(0, 1)\n(1, 2)\n", "line 1: expected two vertices and perhaps a weight, not '(0, 1)'"},
      {"1,2\nNaN,3\n3,4\n", "line 2: 'NaN,3' has a name, but most edges have numbers"},
      {"#N/A,2\n2,3\n3,4\n", "line 1: '#N/A,2' has a name"},
      {"0: 1 3\n", "line 1: expected two vertices"},
      {"0 -- 1\n", "line 1: expected two vertices"},
      {"from to\n1 1 7\n2 1 8\n", "line 2: 3 columns, but the first row has 2"},
      {"1 2\n3\n", "line 2: expected two vertices"},
      {"1 2\n2 3 4\n", "line 2: 3 columns"},
      {"0 1 1 0\n1 0 0 1\n", "line 1: expected two vertices"},
      {"3 2\n1 2\n2 3\n", "line 1: this may be the counts"},
      {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n", "Matrix Market"},
      {"<?xml version?>\n<graphml x>\n", "GraphML"},
      {std::string("1\0 \0002\0", 6), "not UTF-8"},
      {"# nothing\n", "holds no edges"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { from_text(entry.first); }), HasSubstr(entry.second));
  }
  EXPECT_THAT(input_error_of([] { from_text("3 3\n2 3\n1 3\n1 2\n", "k3.graph"); }),
              HasSubstr("METIS"));
}

}  // namespace
}  // namespace taumix::test
