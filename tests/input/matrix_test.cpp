#include <gmock/gmock.h>

#include <cmath>
#include <iomanip>
#include <map>
#include <numeric>
#include <random>

#include "host/input/matrix_sources.hpp"
#include "taumix/exact.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

class Matrix : public testing::Test {
 protected:
  Request with_rows(const std::string& rows, const std::string& options = "") const {
    return request("matrix --matrix " + scratch.write("m.csv", rows) + " " + options);
  }
  Scratch scratch;
};

TEST_F(Matrix, HoweverItIsSavedItIsTheSameChain) {
  for (const char* rows :
       {"0.9,0.1\n0.5,0.5\n",
        "9/10; 1/10\r\n1/2; 1/2\r\n;\r\n",
        "# numpy\n9.000e-01 1.000e-01\n5.000e-01 5.000e-01",
        ",a,b\na,0.9,0.1\nb,0.5,0.5\n",
        "\"\",\"b\",\"a\"\n\"a\",0.1,0.9\n\"b\",0.5,0.5\n",
        "a\tb\n0.9\t0.1\n0.5\t0.5\n",
        "a b\na 0.9 0.1\nb 0.5 0.5\n",
        "a,0.9,0.1\nb,0.5,0.5\n",
        "head,tail\n0.9,0.1\n0.5,0.5\n",
        "0,1\n0.9,0.1\n0.5,0.5\n",
        ",0,1\n0,0.9,0.1\n1,0.5,0.5\n",
        "from,1,2\n1,0.9,0.1\n2,0.5,0.5\n",
        "\uFEFF0,9;0,1\r\n\r\n0,5;0,5\r\n",
        "0,9 0,1\n0,5 0,5\n",
        "\"0,9\",\"0,1\"\n\"0,5\",\"0,5\"\n",
        "\ta\tb\na\t90 %\t10%\nb\t50,0%\t50%\n",
        "Weather,,\n,,\nstate,A,B\na,0.9,0.1\nb,0.5,0.5\n",
        "Weather, 2024\nsource: a gauge\n0.9 0.1\n0.5 0.5\n",
        "My weather model\n  a b\na 0.9 0.1\nb 0.5 0.5\n",
        "sep=;\n;;a;b;\n;a;0.9;0.1;\n;b;0.5;0.5;\n",
        "\"\",\"V1\",\"V2\"\n\"1\",0.9,0.1\n\"2\",0.5,0.5\n",
        ",X20,X10\n10,0.1,0.9\n20,0.5,0.5\n",
        ",a,b\n0,0.9,0.1\n1,0.5,0.5\n",
        ",0,1\na,0.9,0.1\nb,0.5,0.5\n",
        ",2.0,1.0\n1,0.1,0.9\n2,0.5,0.5\n",
        ",\"dry, hot\",wet\n\"dry, hot\",0.9,0.1\nwet,0.5,0.5\n",
        "%%MatrixMarket matrix array real general\n2 2\n0.9\n0.5\n0.1\n0.5\n",
        "%%MatrixMarket matrix coordinate real general\n2 2 4\n2 1 .5\n1 1 .9\n1 2 .1\n2 2 .5\n",
        "from,1,2\n2,0.1,0.9\n1,0.5,0.5\n",
        "10,20\n0.9,0.1\n0.5,0.5\n",
        "2 4\n0 0 0.9\n0 1 0.1\n1 0 0.5\n1 1 0.5\n",
        "# Transitions (DTMC)\n2 5\n0 0 9/10 a\n0 1 1/10 a\n1 0 1/4 a\n1 0 1/4 b\n1 1 1/2\n"}) {
    double first = 0;
    EXPECT_EQ(input_error_of([&] { first = exact(with_rows(rows)).stationary.at(0); }), "no error")
        << rows;
    EXPECT_NEAR(first, 5.0 / 6, 1e-15) << rows;
  }
  EXPECT_NEAR(exact(with_rows("0.9,0.5\n0.1,0.5\n", "--transpose")).stationary.at(0), 5.0 / 6,
              1e-15);
  EXPECT_NEAR(exact(with_rows("9,1\n2,2\n", "--normalize")).stationary.at(0), 5.0 / 6, 1e-15);
  EXPECT_THAT(to_text(exact(with_rows("0.333,0.333,0.333\n0.5,0.5,0\n0,0,1"))),
              HasSubstr("rescaled to sum to 1: 1"));
}

TEST_F(Matrix, BadFilesNameTheCause) {
  const std::map<std::string, std::string> expected{
      {"0.5,0.5\n0.45,0.9\n", "row 2 sums to 1.35, not 1; --normalize"},
      {"0.9,0.5\n0.1,0.5\n", "the columns sum to 1, so try --transpose"},
      {"1,0\n0,0\n", "row 2 sums to 0"},
      {"1,0\n1.5,-0.5\n", "line 2: row 2 has '-0.5'"},
      {"NaN,NaN\n0,1\n", "line 1: row 1 has 'NaN'"},
      {"1,0\n1\n", "line 2: row 2 has 1 entries"},
      {"1.0,0.1,0.0\n0.0,0.8,0.1\n0.0,0.1,0.9\n", "try --transpose"},
      {"0.5,0.51\n0.5,0.49\n", "try --transpose"},
      {"0.50,0.52,0.00,0.00\n1,0,0,0\n1,0,0,0\n1,0,0,0\n", "row 1 sums to 1.02"},
      {"1/2,4999999/10000000\n1,0\n", "row 1 sums to 0.9999999"},
      {",a,b\na,,\nb,0,1\n", "line 2: row 1 ('a') has no entries"},
      {",a,b\na,1,0\nb,NA,NA\n", "line 3: row 2 ('b') has 'NA'"},
      {",1\n0,1\n", "line 1: row 1 has an empty cell"},
      {",a,b,All\na,1,2,3\nb,2,2,4\nAll,3,4,7\n", "'All' looks like a row and a column of totals"},
      {"1,200;34\n5;6\n", "may group thousands"},
      {",1,2\n0,1,0\n1,0,1\n", "no column is '0'"},
      {",1,2\n1,1,0\n2,1,0\n3,1,0\n", "3 rows of 2 entries"},
      {"x,0.5,0.5\n0.2,0.8\n0.5,0.5\n", "row 1 has 'x'"},
      {"a,a\n1,0\n0,1\n", "the label 'a' twice"},
      {"4 2\n0 0 1\n2 0 1\n", "states 1, 3 have no transitions"},
      {"2 3\n0 0 1\n1 0 1\n", "declares 3 transitions but 2 follow"},
      {"2 2\n0 0 1\n1 2 1\n", "line 3: state '2' is not from 0 to 1"},
      {"1000000000000 1\n0 0 1\n", "line 1: a matrix may have 1 to 100,000,000 states"},
      {"# Transitions (CTMC)\n1 1\n0 0 1\n", "not a DTMC"},
      {"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "one triangle"},
      {"0.5,0.5\n1,0\n0,1\n", "3 rows of 2 entries"},
      {",a,b\na,1,0\nc,0,1\n", "the row labels are not the column labels"},
      {"from,to,p\n1,2,1\n2,1,0.5\n2,2,0.5\n", "a list of transitions"},
      {"0.5,O.5\n0.2,0.8\n", "row 1 has 'O.5'"},
      {"", "is empty"},
      {"# nothing\n", "holds no matrix"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { sampled(with_rows(entry.first)); }), HasSubstr(entry.second))
        << entry.first;
  }
}

TEST_F(Matrix, SmallCasesHaveTheirKnownMixingTimes) {
  const auto thrice = [](const std::string& row) { return concat(row, "\n", row, "\n", row); };
  const std::vector<std::tuple<std::string, std::string, u64>> cases{
      {thrice("0.333,0.333,0.333"), "", 1},
      {thrice("1/3,1/3,1/3"), "", 1},
      {thrice("33%,33%,33%"), "", 1},
      {thrice("0.45,0.9,0.45"), "--normalize", 1},
      {"0.9,0.5\n0.1,0.5\n", "--transpose", 2},
      {"1.0,0.1,0.0\n0.0,0.8,0.1\n0.0,0.1,0.9\n", "--transpose", 40},
      {"%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 .999\n2 1 .001\n2 2 .999\n", "",
       347}};
  for (const auto& [rows, options, time] : cases) {
    EXPECT_EQ(exact(with_rows(rows, options)).bounds[0].time, time) << rows;
  }
  Request loose = with_rows("0.75,0.25\n0.75,0.25\n");
  loose.eps = {0.6};
  EXPECT_EQ(exact(loose).bounds[0].time, 1);
}

TEST_F(Matrix, SaysWhenAStepCannotResolveAnEntry) {
  for (const auto& [entry, is_noted] :
       {std::pair{"1e-13", false}, {"3e-20", true}, {"1e-20", true}}) {
    const std::string text = to_text(exact(with_rows(concat("1,", entry, "\n0.5,0.5\n"))));
    EXPECT_EQ(text.contains("resolution of 2^-64"), is_noted) << entry;
  }
}

TEST_F(Matrix, OneInMemoryGetsAFilesChecks) {
  const auto chain_of = [](const RawMatrix& matrix, const Options& options = {}) {
    const ChainType type = Registry().at("matrix");
    Parameters parameters(type.options, options, nullptr, std::make_shared<RawMatrix>(matrix));
    return type.create(parameters);
  };
  const RawMatrix counts{2, 2, {{0, 0, 1}, {0, 1, 3}, {1, 1, 2}}, {"a", "b"}, {"b", "a"}};
  const auto chain = chain_of(counts, {{"normalize", ""}});
  EXPECT_THAT(chain.states.labels, testing::ElementsAre("a", "b"));
  EXPECT_EQ(chain.matrix->row(0)[0].probability, 0.75);
  EXPECT_EQ(chain.matrix->row(1)[0].column, 0);

  const std::vector<std::pair<RawMatrix, std::string>> refused{
      {counts, "state 0 ('a') sums to 4"},
      {{1, 1, {{0, 0, NAN}}, {}, {}}, "has nan in row 0 and column 0"},
      {{1, 1, {{0, 1, 1}}, {}, {}}, "has an entry at (0, 1)"},
      {{1, 2, {{0, 1, 1}}, {}, {}}, "is square"},
      {{1, 1, {{0, 0, 1}}, {"a", "b"}, {}}, "2 labels for 1 states"}};
  for (const auto& entry : refused) {
    EXPECT_THAT(input_error_of([&] { chain_of(entry.first); }), HasSubstr(entry.second));
  }
}

using Dense = std::vector<std::vector<double>>;

/// As a table in a style that `random` picks, as Matrix Market, and as PRISM writes it.
std::vector<std::string> written(const Dense& matrix, std::mt19937& random) {
  const std::size_t n = matrix.size();
  const char separator = ",;\t "[random() % 4];
  const bool decimal_comma = separator == ';';
  const bool has_labels = random() % 2 == 0;
  std::vector<std::size_t> order(n);
  std::ranges::iota(order, 0);
  if (has_labels) std::ranges::shuffle(order, random);

  std::string table = random() % 2 == 0 ? "Title\n\n" : "";
  for (const std::size_t y : order) table += has_labels ? concat(separator, "s", y) : "";
  std::string market;
  std::string prism;
  u32 entries = 0;
  for (std::size_t x = 0; x < n; ++x) {
    table += has_labels ? concat("\n\"s", x, '"', separator) : "\n";
    for (const std::size_t y : order) {
      std::string value = concat(std::setprecision(17), matrix[x][y]);
      if (matrix[x][y] > 0) {
        market += concat(x + 1, " ", y + 1, " ", value, "\n");
        prism += concat(x, " ", y, " ", value, "\n");
        ++entries;
      }
      if (decimal_comma) std::ranges::replace(value, '.', ',');
      table += value + separator;
    }
  }
  return {table,
          concat("%%MatrixMarket matrix coordinate real general\n", n, " ", n, " ", entries, "\n",
                 market),
          concat(n, " ", entries, "\n", prism)};
}

TEST(MatrixFiles, WhatIsWrittenIsReadBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t n = 2 + random() % 7;
    Dense matrix(n, std::vector<double>(n));
    for (auto& row : matrix) {
      for (int part = 0; part < 8; ++part) row[random() % (part % 2 == 0 ? n : 2)] += 0.125;
    }
    for (const std::string& text : written(matrix, random)) {
      const CheckedMatrix checked = check_matrix_source(read_matrix(LineReader("m", text)), {});
      ASSERT_EQ(checked.transitions.size(), n) << text;
      Dense read(n, std::vector<double>(n));
      for (u32 x = 0; x < n; ++x) {
        for (const auto [y, probability] : checked.transitions.row(x)) read[x][y] = probability;
      }
      ASSERT_EQ(read, matrix) << text;
    }
  }
}

TEST(MatrixFiles, ASparseOneStaysSparse) {
  constexpr u32 n = 100'000;  // 80 GB if it were dense
  std::ostringstream text;
  text << n << " " << 3 * n << "\n";
  for (u32 x = 0; x < n; ++x) {
    for (const u32 y : {x + n - 1, x, x + 1})
      text << x << " " << y % n << (y == x ? " 1/2\n" : " 1/4\n");
  }
  const CheckedMatrix cycle =
      check_matrix_source(read_matrix(LineReader("cycle.tra", text.str())), {});
  EXPECT_EQ(cycle.transitions.entry_count(), 3 * n);
}

TEST_F(Matrix, StatesGoByTheirLabels) {
  const std::string rows = ",1,0\n1,0.9,0.1\n0,0.5,0.5\n";
  EXPECT_EQ(sampled(with_rows(rows, "--from 1 --to 0")).starts, (Starts{{0}, {1}}));
  EXPECT_THAT(input_error_of([&] { sampled(with_rows(rows, "--from 2")); }),
              HasSubstr("a label from the file"));
  const std::string graph = scratch.write("graph", "10 30\n30 20\n");
  EXPECT_EQ(sampled(request("graph-walk --lazy --from 30 --to 10 --graph " + graph)).starts,
            (Starts{{2}, {0}}));
}

TEST_F(Matrix, ItsStructureIsDiagnosedBeforeAnySampling) {
  const std::map<std::string, std::string> expected{
      {"0,1,0\n0,0,1\n1,0,0\n", "period 3"},
      {"0.5,0.5,0\n0,0,1\n0,1,0\n", "period 2"},
      {",a,b,c,d\na,1,0,0,0\nb,0.5,0,0.5,0\nc,0,0,0,1\nd,0,0,1,0\n",
       "2 closed classes: {a}, {c, d}"}};
  for (const auto& [rows, diagnosis] : expected) {
    const Result result = sampled(with_rows(rows));
    EXPECT_THAT(result.shortfall, HasSubstr(diagnosis));
    EXPECT_EQ(result.sample.pairs(), 0);
  }
  EXPECT_THAT(sampled(request("graph-walk --graph cube:3")).shortfall, HasSubstr("--lazy"));
}

TEST_F(Matrix, TransientStatesAreNoObstacle) {
  const Request absorbing = with_rows("0,1,0\n0.5,0,0.5\n0,0,1\n");
  const Bound bound = estimate(absorbing).bounds[1];
  EXPECT_EQ(bound.exact, 14);  // from state 0, half is absorbed every second step
  EXPECT_GE(bound.upper, 14);
}

TEST_F(Matrix, ACapLeavesTheTheoremAndTheExactValue) {
  Request slow = with_rows("0.999,0.001\n0.001,0.999\n");
  slow.max_steps = 100;
  const Bound bound = estimate(slow).bounds[0];
  EXPECT_EQ(bound.upper, std::nullopt);
  EXPECT_EQ(bound.theorems.at(0).steps, 693);
  EXPECT_EQ(bound.exact, 347);
}

TEST_F(Matrix, DoeblinsBoundKeepsTinyMinima) {
  // Here it is tight: τ(0.25) = ln 4 / 1e-13.
  Request rare = with_rows("1,1e-13\n0,1\n");
  rare.max_steps = 1;
  const auto steps = static_cast<double>(sampled(rare).bounds[0].theorems.at(0).steps);
  EXPECT_GE(steps, std::log(4) / 1e-13);
  EXPECT_LE(steps, 1.0001 * std::log(4) / 1e-13);
}

TEST_F(Matrix, DoeblinsBoundIsRightToTheStep) {
  Request halving = with_rows("1,0\n0.5,0.5\n");
  halving.eps = {0.25, 0.2499999999};
  const Result result = sampled(halving);
  EXPECT_EQ(result.bounds[0].theorems.at(0).steps, 2);
  EXPECT_EQ(result.bounds[1].theorems.at(0).steps, 3);
}

TEST_F(Matrix, ReportsTheSharedDrawCondition) {
  const auto holds = [&](const std::string& rows) {
    return std::get<bool>(exact(with_rows(rows)).chain.remarks.at(0).value);
  };
  EXPECT_TRUE(holds("1/2,1/2\n1,0\n"));
  EXPECT_FALSE(holds("1/2,1/2,0\n0,1/2,1/2\n1/2,1/2,0\n"));
  EXPECT_FALSE(holds("1/3,1/3,1/3,0\n0,0,1/3,2/3\n1/3,1/3,1/3,0\n0,0,1,0\n"));
}

TEST_F(Matrix, CountsWhereCopiesMeet) {
  // From 0 and 1, each copy of this chain lands on 0 with probability 1/4.
  Request counted = with_rows("1/4,3/4\n1/4,3/4\n", "--method independent");
  counted.meeting_states = true;
  const Result result = sampled(counted);
  EXPECT_TRUE(is_plausible_count(result.meeting_states.at(0).count, counted.pairs, 0.1));
  EXPECT_EQ(result.meeting_states.at(0).count + result.meeting_states.at(1).count, counted.pairs);
}

TEST_F(Matrix, AWalkRefusesWhatWouldChangeIt) {
  const auto error = [&](const std::string& edges) {
    return input_error_of(
        [&] { sampled(request("graph-walk --graph " + scratch.write("g", edges))); });
  };
  EXPECT_THAT(error("1 2\n2 2\n"), HasSubstr("has loops"));
  EXPECT_THAT(error("1 2 1\n2 3 5\n"), HasSubstr("--simplify"));
  EXPECT_THAT(error("p edge 3 1\ne 1 2\n"), HasSubstr("isolated"));
}

TEST_F(Matrix, BoundsCountEntriesThatAStepCannotResolve) {
  // d(t) is 1e-25 to the power t, so τ(1e-30) = 2.
  Request nearly_equal = with_rows("1,1e-25\n1,0\n");
  nearly_equal.eps = {1e-30};
  EXPECT_EQ(sampled(nearly_equal).bounds[0].theorems.at(0).steps, 2);
  nearly_equal.method = "optimal";
  EXPECT_EQ(check(nearly_equal).bounds[0].steps, 2);
}

}  // namespace
}  // namespace taumix::test
