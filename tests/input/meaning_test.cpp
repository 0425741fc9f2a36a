// A file gets the answer for the chain that it describes, or a refusal that names the cause.
#include <gmock/gmock.h>

#include "taumix/exact.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Meaning : public testing::Test {
 protected:
  ExactResult solve(const std::string& chain, const std::string& text) const {
    const char* option = chain.starts_with("matrix") ? " --matrix " : " --graph ";
    return exact(request(chain + option + scratch_.write("input", text)));
  }
  std::string refusal(const std::string& chain, const std::string& text) const {
    return input_error_of([&] { solve(chain, text); });
  }

  const std::string ising = "ising --beta 0.25";

 private:
  Scratch scratch_;
};

TEST_F(Meaning, AWalkRefusesDirectedEdgesHoweverTheyAreDeclared) {
  for (const char* text :
       {"# Directed graph (roads)\n1 2\n2 3\n3 1\n", "% asym unweighted\n1 2\n2 3\n3 1\n",
        "# DiGraph\n1 2\n2 3\n3 1\n", "from,to,directed\n1,2,True\n2,3,True\n3,1,True\n",
        "c a directed graph\np edge 3 3\ne 1 2\ne 2 3\ne 3 1\n",
        "Source,Target,Type\nx,y,Directed\ny,z,Directed\nz,x,Directed\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n3 1\n",
        "p sp 3 3\na 1 2 1\na 2 3 1\na 3 1 1\n"}) {
    EXPECT_THAT(refusal("graph-walk", text), HasSubstr("directed edges")) << text;
    EXPECT_THAT(refusal("graph-walk", text), HasSubstr("another chain"));
    EXPECT_EQ(solve("graph-walk --simplify", text).bounds[0].time, 2);
    EXPECT_THAT(to_text(solve("coloring --colors 4", text)), HasSubstr("the edges' directions"));
  }
}

TEST_F(Meaning, DirectionsThatAllComeInPairsChangeNothing) {
  for (const char* text :
       {"# Directed graph\n1 2\n2 1\n2 3\n3 2\n3 1\n1 3\n", "# Undirected graph\n1 2\n2 3\n3 1\n",
        "# It is not directed\n1 2\n2 3\n3 1\n",
        "Unnamed: 0,from,to,year\n0,1,2,\n1,2,3,\n2,3,1,\n",
        "from,to,year\n1,2,1999\n2,3,1999\n3,1,1999\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n1 3\n"}) {
    EXPECT_EQ(solve("graph-walk", text).bounds[0].time, 2) << text;
  }
}

TEST_F(Meaning, TheTwoSidesOfAKonectFileStayApart) {
  const ExactResult walk = solve("graph-walk --lazy", "% bip unweighted\n% 3 2 2\n1 1\n2 1\n2 2\n");
  EXPECT_THAT(walk.states, testing::ElementsAre("left:1", "left:2", "right:1", "right:2"));
  EXPECT_THAT(walk.stationary,
              testing::Pointwise(testing::DoubleNear(1e-15), {1. / 6, 2. / 6, 2. / 6, 1. / 6}));
}

TEST_F(Meaning, ParallelEdgesCountWhereAFileDeclaresThem) {
  const std::string edges = "1 2\n1 2\n2 3\n3 1\n";
  EXPECT_THAT(refusal("graph-walk", "% sym positive\n" + edges), HasSubstr("parallel edges"));
  EXPECT_THAT(refusal(ising, "% sym positive\n" + edges), HasSubstr("parallel edges"));
  EXPECT_EQ(refusal("graph-walk", "% sym unweighted\n" + edges), "no error");
}

TEST_F(Meaning, EqualWeightsAreIsingsCoupling) {
  for (const double coupling : {3.0, -2.0}) {
    const std::string text = concat("0 1 ", coupling, "\n");
    const ExactResult pair = solve(ising, text);
    EXPECT_NEAR(pair.stationary.at(0) / pair.stationary.at(1), std::exp(coupling / 2), 1e-12);
    EXPECT_THAT(to_text(pair), Not(HasSubstr("dropped")));
    EXPECT_NE(pair.chain.hash, solve(ising, "0 1\n").chain.hash);
    const ExactResult bare = solve(ising + " --simplify", text);
    EXPECT_NEAR(bare.stationary.at(0) / bare.stationary.at(1), std::exp(0.5), 1e-12);
  }
  EXPECT_THAT(refusal(ising, "from,to,year\n1,2,1999\n"), HasSubstr("call it 'weight'"));
  EXPECT_THAT(refusal(ising, "from,to,from_weight,weight\n1,2,3,1\n2,3,3,2\n"),
              HasSubstr("unequal"));
  EXPECT_THAT(refusal("graph-walk", "0 1 -2\n"), HasSubstr("negative"));
}

TEST_F(Meaning, NumbersThatMayBeWeightsOrFieldsAreRefused) {
  for (const char* text :
       {"0 1 {'J': 2}\n1 2 {'J': 2}\n", "0 1 {\"weight\": 2}\n", "5 6 1 0.5\n",
        "from,to,weight,sign\n1,2,1,-1\n", "gene1 gene2 fusion score\nga gb 1 90\ngb gc 1 15\n"}) {
    for (const std::string& chain : {ising, std::string("graph-walk")}) {
      EXPECT_THAT(refusal(chain, text), HasSubstr("may be weights")) << text;
    }
  }
  for (const char* text : {"0 1 +\n1 2 -\n", "0 1 1\n1 2 NA\n"}) {
    EXPECT_THAT(refusal(ising, text), HasSubstr("unequal")) << text;
  }
  for (const char* text : {"0 0 2\n0 1 1\n1 2 1\n", "p edge 2 1\nn 1 3\ne 1 2\n"}) {
    EXPECT_THAT(refusal(ising, text), HasSubstr("--field")) << text;
  }
  for (const char* text :
       {"4 4\n4 5\n", "0 1 {'color': 'r2'}\n", "source,target,type,id\n1,2,x,7\n"}) {
    EXPECT_EQ(refusal(ising, text), "no error") << text;
  }
}

TEST_F(Meaning, WhatIsNoEdgeListIsNotReadAsOne) {
  const std::map<std::string, std::string> causes{
      {"# Nodes: 4 Edges: 4\n0 1\n1 2\n", "declares 4 edges but 2 follow"},
      {"# Nodes: 4 Edges: 2\n0 1\n1 2\n", "declares 4 vertices but 3 follow"},
      {"% sym unweighted\n% 3 3 3\n1 2\n", "declares 3 edges"},
      {"0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "an adjacency matrix"},
      {"1 0 1 0 1\n0 1 1 0 0\n0 0 1 1 1\n", "a table of 0 and 1"},
      {"0 1 2 3\n1 2 3 0\n", "each column may be an edge"},
      {"0.0 1.0 2.0 3.0\n1.0 2.0 3.0 0.0\n", "each column may be an edge"},
      {"0,1,2,3\n0,1,2,3\n1,2,3,0\n", "each column may be an edge"},
      {"1,20,21\n2,21,22\n3,20,23\n", "may number the rows"},
      {"0 1\n1 {}\n1 0\n", "expected two vertices"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT(refusal("independent-set", text), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(refusal("independent-set", "0,1,1\n1,0,0\n1,0,0\n"), HasSubstr("another graph"));
  EXPECT_EQ(solve("independent-set", "1 0 7\n2 0 9\n3 0 8\n").states.size(), 9);
  EXPECT_EQ(solve("independent-set", "0 1 7\n1 2 9\n2 3 8\n").states.size(), 8);
}

TEST_F(Meaning, APointMayGroupThousands) {
  EXPECT_THAT(refusal("matrix --normalize", "2.500;40\n7;3\n"), HasSubstr("may group thousands"));
  EXPECT_NEAR(solve("matrix --normalize", "2.500;7\n0.5;0.5\n").stationary.at(0), 19. / 47, 1e-12);
  EXPECT_EQ(solve("matrix", "1.000,0\n1,0\n").stationary.at(0), 1);
}

TEST_F(Meaning, ANameMustBeUtf8ButACommentNeedNot) {
  EXPECT_THAT(refusal("matrix", "# table\n,a,\xFC\na,1,0\n\xFC,1,0\n"),
              HasSubstr("line 2: a name is not in UTF-8"));
  EXPECT_THAT(refusal("graph-walk", "x y\ny \xFC\nx \xFC\n"), HasSubstr("line 2: a name is not"));
  EXPECT_EQ(refusal("graph-walk", "c by M\xFCller\np edge 2 1\ne 1 2\n"), "no error");
}

TEST_F(Meaning, ALabelCannotControlATerminalOrVoidAFigure) {
  const std::string label = "a\x1B[2J\xC2\x9B\xEF\xBF\xBE";
  Request from_label = request("matrix");
  from_label.matrix = std::make_shared<const RawMatrix>(
      RawMatrix{2, 2, {{0, 0, 0.5}, {0, 1, 0.5}, {1, 0, 1}}, {label, "b"}, {}});
  from_label.from = label;
  const Document result = exact(from_label);
  for (const std::string& output :
       {to_text(std::get<ExactResult>(result)), to_html({&result, 1})}) {
    for (const char* harm : {"\x1B", "\xC2\x9B", "\xEF\xBF\xBE"})
      EXPECT_THAT(output, Not(HasSubstr(harm)));
  }
  const std::string json = to_json(std::get<ExactResult>(result));
  EXPECT_THAT(json, Not(HasSubstr("\xC2\x9B")));
  EXPECT_EQ(std::get<ExactResult>(from_json(json)).states[0], label);
}

TEST_F(Meaning, OddButValidFilesAreRead) {
  // In graph6, "[" is 28 vertices, and "{" the edges 0-1, 0-2, 1-2 and 0-3.
  const Scratch scratch;
  const Graph graph6 = load_graph(scratch.write("g", "[{" + std::string(62, '?') + "\n"));
  EXPECT_EQ(graph6.edges(), (std::vector<Edge>{{0, 1}, {0, 2}, {0, 3}, {1, 2}}));
  for (const char* text : {"2 1 010 0\n7 2\n8 1\n", "2 1 000 0\n2\n1\n"}) {
    EXPECT_EQ(load_graph(scratch.write("g.graph", text)).edge_count(), 1) << text;
  }
  EXPECT_EQ(solve("matrix", "1,1e-400\n0.5,0.5\n").bounds[0].time, 2);
  EXPECT_THAT(solve("matrix", "1,1e-400\n1e-400,1\n").shortfall, Not(HasSubstr("reducible")));
  EXPECT_THAT(refusal("matrix", "0.5,0.5\n1,1e400\n"), HasSubstr("not a probability"));
}

TEST(GraphOrigin, KeepsWeightsDirectionsAndShape) {
  const auto arcs_of = [](const Graph& graph) {
    std::string list = graph.origin().is_directed ? "directed" : "undirected";
    for (const auto& [ends, weight] : graph.origin().arcs)
      list += concat(" ", ends.u, ends.v, ":", weight);
    return list;
  };
  const Scratch scratch;
  const auto arcs_in = [&](const char* name, const char* text) {
    return arcs_of(load_graph(scratch.write(name, text)));
  };
  EXPECT_EQ(arcs_in("a.txt", "0 1\n1 2\n"), "undirected");
  EXPECT_EQ(arcs_in("b.csv", "source,target,weight\na,b,1\nb,c,-2.5\nc,a,1\n"),
            "undirected 01:1 12:-2.5 20:1");
  EXPECT_EQ(arcs_in("c.gr", "p sp 3 3\na 2 1 7\na 1 3 1\na 3 3 4\n"), "directed 10:7 02:1 22:4");
  EXPECT_EQ(arcs_in("d.graph", "3 2 1\n2 5\n1 5 3 6\n2 6\n"), "undirected 01:5 12:6");

  const Lattice shape = load_graph("torus:3x4").origin().lattice.value_or(Lattice());
  EXPECT_EQ(shape.sides, (std::vector<u32>{3, 4}));
  EXPECT_TRUE(shape.wraps);
  EXPECT_FALSE(load_graph("complete:3").origin().lattice);
  EXPECT_EQ(load_graph("complete:3").hash(), load_graph("cycle:3").hash());
  EXPECT_NE(load_graph("path:3").hash(), load_graph("cycle:3").hash());
}

}  // namespace
}  // namespace taumix::test
