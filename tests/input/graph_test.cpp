#include "taumix/detail/graph.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <tuple>

#include "host/base/system_limits.hpp"
#include "host/chains/starts.hpp"
#include "host/input/graph_sources.hpp"
#include "taumix/detail/error.hpp"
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
    EXPECT_EQ(graph.origin().dropped.repeats + graph.origin().dropped.loops, 0) << family;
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

Graph from_text(const std::string& text, const std::string& name = "graph.txt",
                std::string_view format = "auto") {
  return read_graph(LineReader(name, text), format);
}

TEST(GraphFiles, DimacsDropsRepeatsLoopsAndWeightsButKeepsIsolatedVertices) {
  for (const char* format : {"edge", "col", "band", "edges"}) {
    const Graph graph = from_text(concat(
        "c a path\n\np ", format, "  5 5\nn 1 7\ne 1 2 9\ne 2 1 9\ne 3 3 1\ne\t2 3 4\ne 1 2 9"));
    EXPECT_EQ(graph.vertex_count(), 5);
    EXPECT_EQ(graph.edges(), (Edges{{0, 1}, {1, 2}}));
    EXPECT_EQ(graph.origin().dropped.repeats, 2);
    EXPECT_EQ(graph.origin().dropped.loops, 1);
    EXPECT_EQ(graph.origin().dropped.weights, Weights::Unequal);
  }
}

TEST(GraphFiles, HoweverAPathIsSavedItIsTheSamePath) {
  for (const char* text :
       {"0 1\n1 2\n2 3\n",
        "30 20\n10 20\n30 400",
        "\uFEFF1\t2\r\n2\t3\r\n\r\n3\t4\r\n",
        "# comment\n% too\n1 2 0.5\n2 3 0.5\n3 4 0.5 # last\n",
        "1 2\r2 3\r3 4\r",
        "0 1 {}\n1 2 {}\n2 3 {}\n",
        "a b\nb c\nc d\n",
        "p q\nq r\nr s\n",
        "1.0 2.0\n2 03\n3e0 4\n",
        "Source,Target\nAnn Lee,Bo\nBo, Cy\n\"Cy\",Di\n,\n",
        "left;right\n1;2\n2;3\n3;4\n",
        "gene 1\tgene 2\ngene 2\tgene 3\ngene 3\tx (y)\n",
        "u,v,weight\na,b,1\nb,c,1\nc,d,1\n",
        "p tw 4 3\n1 2\n2 3\n3 4\n",
        "p edge 4 6\r\ne 1 2\r\ne 2 3\r\ne 3 4\r\n",
        "\"Lee, Ann\",\"Bo \"\"B\"\"\"\n\"Bo \"\"B\"\"\",Room #3\nRoom #3,Room #4\n",
        "\"Ann Lee\" Bo\nBo \"Cy D\"\n\"Cy D\" Di\n",
        "{a},{b}\n{b},{c}\n{c},{d}\n",
        "Id,Type,Target,Source,Label\n7,x,a,b,\n8,x,b,c,\"y;z\"\n9,x,c,d\n",
        ",from,to\n0,5,6\n1,6,7\n2,7,8\n",
        "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",6,7\n\"3\",7,8\n",
        ",0,1\n0,5,6\n1,6,7\n2,7,8\n",
        "\tsource\ttarget\n0\t5\t6\n1\t6\t7\n2\t7\t8\n",
        "gene1 gene2 score\n1 2 9\n2 3 9\n3 4 9\n",
        "1 2 1 1700\n2 3 1 1701\n3 4 1 1750\n",
        "1,2,friend\n2,3,foe\n3,4,friend\n",
        "Roads,,\n,,\n,from,to\n,a,b\n,b,c\n,c,d\n",
        "1 2 0,5\n2 3 0,5\n3 4 0,5\n",
        "1 2\n2\t3\n3\t4\n",
        "```\n1 2\n2 3\n3 4\n```\n",
        "0 1 {'a': 1, 'weight': 2}\n1 2 {'weight': 2, 'b': 0}\n2 3 {'weight': 2}\n",
        "9000000000 7\n9000000001 9000000000\n9000000001 9000000002\n",
        "% METIS\n4 3\n2\n1 3\n% more\n2 4\n3\n\n",
        "4 3 011 2\n7 7 2 5\n7 7 1 5 3 5\n7 7 2 5 4 5\n7 7 3 5\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n%\n4 4 3\n2 1\n3 2\n4 3\n",
        "%%MatrixMarket matrix coordinate real general\n4 4 4\n1 2 1\n3 2 1\n1 4 0\n3 4 1\n",
        "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n1\n0\n",
        "Ch\n",
        ">>graph6<<Ch"}) {
    Graph graph(1, {});
    ASSERT_EQ(input_error_of([&] { graph = from_text(text); }), "no error") << text;
    EXPECT_EQ(graph.edges(), (Edges{{0, 1}, {1, 2}, {2, 3}})) << text;
    EXPECT_EQ(graph.vertex_count(), 4) << text;
    EXPECT_NE(graph.origin().dropped.weights, Weights::Unequal) << text;
  }
  EXPECT_THAT(from_text("\"Lee, Ann\",\"Bo \"\"B\"\"\"").origin().labels,
              testing::ElementsAre("Lee, Ann", "Bo \"B\""));
}

TEST(GraphFiles, WeightsAreFoundWhereverTheyStand) {
  const std::map<std::string, Weights> expected{
      {"0 1 {'weight': 2}\n1 2 {'weight': 3}\n", Weights::Unequal},
      {"0 1 -1\n1 2 -1\n", Weights::Equal},
      {"0 1 3\n1 2 3\n", Weights::Equal},
      {"0 1 1.0\n1 2 1\n", Weights::None},
      {"0;1;1,5\n1;2;2,5\n", Weights::Unequal},
      {"0,1,$3\n1,2,$4\n", Weights::Unequal},
      {"Weight,Source,Target,Year\n2,a,b,2001\n2,b,c,2002\n", Weights::Equal},
      {"from,to,type,edge_weight\na,b,x,1\nb,c,x,2\n", Weights::Unequal},
      {"3 2 1\n2 4\n1 4 3 5\n2 5\n", Weights::Unequal},
      {"3 2 10\n4 2\n5 1 3\n6 2\n", Weights::None}};
  for (const auto& [text, weights] : expected)
    EXPECT_EQ(from_text(text).origin().dropped.weights, weights) << text;
}

TEST(GraphFiles, BadOnesNameTheLineAndTheCause) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::map<std::string, std::string> expected{
      {"p edge 3 1\ne 1 4\n", "graph.txt, line 2: vertex '4' is not from 1 to 3"},
      {"p edge 3 1\nc\ne 0 1\n", "line 3: vertex '0'"},
      {"p edge 3 1\ne 1\n", "line 2: an edge needs two vertices"},
      {"p edge 3 1\nedge 1 2\n", "line 2: expected an edge"},
      {"p edge 9 7\ne 1 2\n", "declares 7 edges but 1 follow"},
      {"p edge 9 4\ne 1 2\ne 2 1\n", "cut short"},
      {"p edge 9 3\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "cut short"},
      {"p edge 1000000000000 1\n", "line 1: a graph may have"},
      {"p cnf 3 1\n1 2 0\n", "line 1: expected the header of a graph"},
      {"e 1 2\ne 2 3\n", "line 1: a DIMACS edge needs a header"},
      {"(0, 1)\n(1, 2)\n", "line 1: expected two vertices, not '(0, 1)'"},
      {"1,2\nx,3\n3,4\n", "line 2: 'x,3' has a name, but most edges have numbers"},
      {"1,2\nNaN,3\n3,4\n", "line 2: 'NaN,3' has a missing value"},
      {"#N/A,2\n2,3\n3,4\n", "line 1: '#N/A,2' has a missing value"},
      {",2\n2,3\n3,4\n", "line 1: expected two vertices"},
      {"0: 1 3\n", "line 1: expected two vertices"},
      {"0 -- 1\n", "line 1: expected two vertices"},
      {"from to\n1 1 7\n2 1 8\n", "line 2: 3 columns, but the first row has 2"},
      {"1 2\n3\n", "line 2: expected two vertices"},
      {"1 2\n2 3 4\n", "line 2: 3 columns"},
      {"a,\"b\nc\"\n", "line 1: a quote is not closed"},
      {"Ann,\nBo,Cy\n", "a title or half an edge"},
      {"Ann Lee Bo\nBo Cy Young\n", "which columns hold the vertices"},
      {",Al,Bo,Cy,Di\nAl,0,1,0,0\nBo,1,0,1,0\nCy,0,1,0,1\nDi,0,0,1,0\n", "an adjacency matrix"},
      {"(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "quote names that have spaces"},
      {"time,sender,reader\n5,1,2\n", "which columns hold the vertices"},
      {"Lender,Borrower\na,b\nb,c\n", "may be a header"},
      {"u v\nv w\nw u\n", "'u' is both a heading and a vertex"},
      {"a,b\nsource,target\nb,c\n", "line 2: 'source,target' looks like a header"},
      {"Ann,Bo\nBo,Cy\nCy,BO\n", "'Bo' and 'BO' may be one vertex"},
      {"Zo\u00EB,Bo\nBo,Cy\nCy,Zoe\u0308\n", "may be one vertex"},
      {"Ann,Bo\nBo,Cy\nCy,\uFF22\uFF4F\n", "may be one vertex"},
      {"0.9,0.1\n0.5,0.5\n", "not a whole number"},
      {"0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"},
      {",a,b,c\na,0,2,1\nb,2,0,0\nc,1,0,0\n", "adjacency matrix"},
      {"a,0,2,1\nb,2,0,0\nc,1,0,0\n", "adjacency matrix"},
      {"1 2 4\n2 3 1\n3 4 2\n4 1 3\n", "adjacency list"},
      {"3 2\n1 2\n2 3\n", "may be the counts"},
      {"3 3 2\n1 2 5\n2 3 5\n", "may be the counts"},
      {"3 3\n2 3\n1 3\n1 2\n", "may be METIS or an edge list; say which with --graph-format"},
      {"3 2\n2\n1 3\n\n", "vertex 2 lists 3, but 3 does not list 2"},
      {"3 2\n2\n1\n1\n", "vertex 3 lists 1, but 1 does not list 3"},
      {"3 2\n2\n1\n\n", "declares 2 edges but 1 follow"},
      {"2 1 1\n2 7\n1\n", "line 3: a weight that the METIS header announces is missing"},
      {banner + "2 3 1\n1 2 5\n", "line 2: the matrix is 2 by 3"},
      {banner + "2 2 2\n1 2 5\n", "declares 2 entries but 1 follow"},
      {banner + "2 2 1\n0 1 5\n", "line 3: row '0' is not from 1 to 2"},
      {banner + "1000000000000 1000000000000 1\n", "line 2: a graph may have"},
      {"Ch\nC~\n", "line 2: a graph6 file must hold one graph"},
      {">>graph6<<DQ\n", "not a whole graph6 line"},
      {"<?xml version?>\n<graphml x>\n",
       "GraphML, which taumix does not read; in Python, use taumix.run(..., "
       "graph=networkx.read_graphml(...))"},
      {"graph [\nnode [\n", "networkx.read_gml"},
      {"*Vertices 2\n1 a\n", "Pajek"},
      {"a #b\n#b c\n", "line 1: '#b' would begin a comment"},
      {"# nothing\n", "holds no edges"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { from_text(entry.first); }), HasSubstr(entry.second))
        << entry.first;
  }
  EXPECT_THAT(
      input_error_of([] { load_graph(Scratch().write("wide", std::string("1\0 \0002\0", 6))); }),
      HasSubstr("not UTF-8"));
  EXPECT_THAT(input_error_of([] { from_text("1 2\n", "g.ADJLIST"); }), HasSubstr("read_adjlist"));
}

TEST(GraphFiles, TheFormatOrTheExtensionSettlesADoubt) {
  const std::string text = "3 3\n2 3\n1 3\n1 2\n";
  EXPECT_EQ(from_text(text, "k3", "edge-list").origin().dropped.loops, 1);
  EXPECT_EQ(from_text(text, "k3", "metis").origin().dropped.loops, 0);
  EXPECT_EQ(from_text(text, "k3.graph").origin().dropped.loops, 0);
  EXPECT_EQ(from_text("1 2\n2 NA\n2 3\n", "g", "edge-list").vertex_count(), 4);
  EXPECT_THAT(input_error_of([&] { from_text(text, "k3", "csv"); }),
              HasSubstr("must be auto, dimacs"));
  EXPECT_THAT(input_error_of([] { load_graph("path:3", 1, "metis"); }), HasSubstr("is a family"));
}

TEST(GraphFiles, StandardInputServesEveryLoad) {
  ASSERT_NE(std::freopen(Scratch().write("input", "0 1\n1 2\n").c_str(), "r", stdin), nullptr);
  for (int load = 0; load < 2; ++load) EXPECT_EQ(load_graph("-").edges(), (Edges{{0, 1}, {1, 2}}));
}

/// The text of a graph in each format, by the name that --graph-format gives it.
std::map<std::string, std::string> written(u32 n, const Edges& edges, std::mt19937& random) {
  const std::string end = random() % 2 == 0 ? "\n" : "\r\n";
  const char separator = ",;\t "[random() % 4];
  const u64 stride = random() % 2 == 0 ? 1 : 1'000'000'007;
  std::string dimacs = concat("c seeded", end, "p edge ", n, " ", edges.size(), end);
  std::string market = concat("%%MatrixMarket matrix coordinate pattern general", end, n, " ", n,
                              " ", edges.size(), end);
  std::string list = concat("source", separator, "target", end);
  std::vector<std::string> lines(n);
  std::string triangle((n * (n - 1) / 2 + 5) / 6, '?');
  for (const auto [u, v] : edges) {
    dimacs += concat("e ", v + 1, " ", u + 1, end);
    market += concat(u + 1, " ", v + 1, end);
    list += concat(v * stride, separator, '"', u * stride, '"', end);
    lines[u] += concat(v + 1, " ");
    lines[v] += concat(u + 1, " ");
    const u32 bit = v * (v - 1) / 2 + u;
    triangle[bit / 6] = static_cast<char>(triangle[bit / 6] + (32 >> bit % 6));
  }
  std::string metis = concat(n, " ", edges.size(), end);
  for (const std::string& line : lines) metis += line + end;
  for (u32 v = 0; v < n; ++v)
    list += concat(v * stride, separator, v * stride, end);  // keeps isolated vertices
  const auto digit = [](u32 bits) { return static_cast<char>('?' + bits % 64); };
  const std::string size = n < 63 ? concat(digit(n)) : concat("~?", digit(n / 64), digit(n));
  return {{"dimacs", dimacs},
          {"matrix-market", market},
          {"edge-list", list},
          {"metis", metis},
          {"graph6", size + triangle + end}};
}

TEST(GraphFiles, WhatIsWrittenIsReadBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const u32 n = 5 + random() % 70;
    Edges edges;
    for (u32 u = 0; u < n; ++u) {
      for (u32 v = u + 1; v < n; ++v) {
        if (random() % n < 3) edges.push_back({u, v});
      }
    }
    Edges shuffled = edges;
    std::ranges::shuffle(shuffled, random);
    for (const auto& [format, text] : written(n, shuffled, random)) {
      for (const std::string& option : {format, std::string("auto")}) {
        const Graph graph = from_text(text, "graph", option);
        ASSERT_EQ(graph.vertex_count(), n) << text;
        ASSERT_EQ(graph.edges(), edges) << text;
      }
    }
  }
}

TEST(StateFiles, WhatIsWrittenIsReadBack) {
  std::mt19937 random(1);
  for (const char* separator : {",", ", ", ";", " ", "\t", "\n", ",\r\n"}) {
    State state(1 + random() % 50);
    std::string text;
    for (u32& value : state) text += concat(text.empty() ? "" : separator, value = random());
    EXPECT_EQ(read_values(LineReader("state", text)), state) << text;
    EXPECT_EQ(read_values(LineReader("state", "# a list\n[" + text + "]\n")), state) << text;
  }
  EXPECT_THAT(input_error_of([] { read_values(LineReader("state", "1,,0")); }),
              HasSubstr("state, line 1"));
}

TEST(MemoryLimit, RefusesWhatNoMachineHas) {
  EXPECT_THAT(input_error_of([] { require_memory(1e18, "this"); }),
              HasSubstr("this needs 1000000000.00 GB of memory"));
  EXPECT_EQ(input_error_of([] { require_memory(2e7, "this"); }), "no error");
}

TEST(MemoryLimit, TheAddressSpaceLimitStopsAGraphBeforeItIsBuilt) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer maps terabytes, and cannot allocate under a limit";
#endif
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &original), 0);
  rlimit lowered = original;
  lowered.rlim_cur = std::min<rlim_t>(original.rlim_cur, 8'000'000'000);
  ASSERT_EQ(setrlimit(RLIMIT_AS, &lowered), 0);
  const std::string error = input_error_of([] { load_graph("complete:40000"); });
  ASSERT_EQ(setrlimit(RLIMIT_AS, &original), 0);
  EXPECT_THAT(error, HasSubstr("799,980,000 edges needs 12.80 GB of memory"));
}

TEST(CpuQuota, IsTheLeastOfAGroupAndItsAncestors) {
  const Scratch root;
  for (const char* folder : {"proc/self", "sys/fs/cgroup/job/step", "sys/fs/cgroup/cpu/job"}) {
    std::filesystem::create_directories(root.path(folder));
  }
  root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "300000\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  for (const auto& [groups, cores] :
       {std::pair("0::/job/step\n", 2.5), {"4:cpu,cpuacct:/job\n", 3}, {"0::/\n", HUGE_VAL}}) {
    root.write("proc/self/cgroup", groups);
    EXPECT_EQ(cpu_quota(root.path("")), cores) << groups;
  }
}

}  // namespace
}  // namespace taumix::test
