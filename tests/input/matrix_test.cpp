#include <gmock/gmock.h>

#include <cmath>
#include <map>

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
       {"0.9,0.1\n0.5,0.5\n", "9/10; 1/10\r\n1/2; 1/2\r\n;\r\n",
        "# numpy\n9.000e-01 1.000e-01\n5.000e-01 5.000e-01", ",a,b\na,0.9,0.1\nb,0.5,0.5\n",
        "\"\",\"b\",\"a\"\n\"a\",0.1,0.9\n\"b\",0.5,0.5\n", "a\tb\n0.9\t0.1\n0.5\t0.5\n",
        "a b\na 0.9 0.1\nb 0.5 0.5\n", "a,0.9,0.1\nb,0.5,0.5\n", "head,tail\n0.9,0.1\n0.5,0.5\n",
        "0,1\n0.9,0.1\n0.5,0.5\n", ",0,1\n0,0.9,0.1\n1,0.5,0.5\n",
        "from,1,2\n1,0.9,0.1\n2,0.5,0.5\n"}) {
    EXPECT_NEAR(exact(with_rows(rows)).stationary.at(0), 5.0 / 6, 1e-15) << rows;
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
      {"1,0\n1\n", "line 2: 1 entries"},
      {"0.5,0.5\n1,0\n0,1\n", "3 rows of 2 entries"},
      {",a,b\na,1,0\nc,0,1\n", "the row labels are not the column labels"},
      {"from,to,p\n1,2,1\n2,1,0.5\n2,2,0.5\n", "a list of transitions"},
      {"", "holds no matrix"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { estimate(with_rows(entry.first)); }), HasSubstr(entry.second));
  }
}

TEST_F(Matrix, StatesGoByTheirLabels) {
  const std::string rows = ",1,0\n1,0.9,0.1\n0,0.5,0.5\n";
  EXPECT_EQ(estimate(with_rows(rows, "--from 1 --to 0")).starts, (Starts{{0}, {1}}));
  EXPECT_THAT(input_error_of([&] { estimate(with_rows(rows, "--from 2")); }),
              HasSubstr("a label from the file"));
  const std::string graph = scratch.write("graph", "10 30\n30 20\n");
  EXPECT_EQ(estimate(request("graph-walk --lazy --from 30 --to 10 --graph " + graph)).starts,
            (Starts{{2}, {0}}));
}

TEST_F(Matrix, ItsStructureIsDiagnosedBeforeAnySampling) {
  const std::map<std::string, std::string> expected{
      {"0,1,0\n0,0,1\n1,0,0\n", "period 3"},
      {"0.5,0.5,0\n0,0,1\n0,1,0\n", "period 2"},
      {",a,b,c,d\na,1,0,0,0\nb,0.5,0,0.5,0\nc,0,0,0,1\nd,0,0,1,0\n",
       "2 closed classes: {a}, {c, d}"}};
  for (const auto& [rows, diagnosis] : expected) {
    const Result result = estimate(with_rows(rows));
    EXPECT_THAT(result.shortfall, HasSubstr(diagnosis));
    EXPECT_EQ(result.sample.pairs(), 0);
  }
  EXPECT_THAT(estimate(request("graph-walk --graph cube:3")).shortfall, HasSubstr("--lazy"));
}

TEST_F(Matrix, TransientStatesAreNoObstacle) {
  Request absorbing = with_rows("0,1,0\n0.5,0,0.5\n0,0,1\n");
  absorbing.exact_if_cheap = true;
  const Bound bound = estimate(absorbing).bounds[1];
  EXPECT_EQ(bound.exact, 14);  // from state 0, half is absorbed every second step
  EXPECT_GE(bound.upper, 14);
}

TEST_F(Matrix, ACapLeavesTheTheoremAndTheExactValue) {
  Request slow = with_rows("0.999,0.001\n0.001,0.999\n");
  slow.max_steps = 100;
  slow.exact_if_cheap = true;
  const Bound bound = estimate(slow).bounds[0];
  EXPECT_EQ(bound.upper, std::nullopt);
  EXPECT_EQ(bound.theorems.at(0).steps, 693);
  EXPECT_EQ(bound.exact, 347);
}

TEST_F(Matrix, DoeblinsBoundKeepsTinyMinima) {
  // Here it is tight: τ(0.25) = ln 4 / 1e-13.
  Request rare = with_rows("1,1e-13\n0,1\n");
  rare.max_steps = 1;
  const auto steps = static_cast<double>(estimate(rare).bounds[0].theorems.at(0).steps);
  EXPECT_GE(steps, std::log(4) / 1e-13);
  EXPECT_LE(steps, 1.0001 * std::log(4) / 1e-13);
}

TEST_F(Matrix, DoeblinsBoundIsRightToTheStep) {
  Request halving = with_rows("1,0\n0.5,0.5\n");
  halving.eps = {0.25, 0.2499999999};
  const Result result = estimate(halving);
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
  const Result result = estimate(counted);
  EXPECT_TRUE(is_plausible_count(result.meeting_states.at(0).count, counted.pairs, 0.1));
  EXPECT_EQ(result.meeting_states.at(0).count + result.meeting_states.at(1).count, counted.pairs);
}

TEST_F(Matrix, AWalkRefusesWhatWouldChangeIt) {
  const auto error = [&](const std::string& edges) {
    return input_error_of(
        [&] { estimate(request("graph-walk --graph " + scratch.write("g", edges))); });
  };
  EXPECT_THAT(error("1 2\n2 2\n"), HasSubstr("has loops"));
  EXPECT_THAT(error("1 2 1\n2 3 5\n"), HasSubstr("--simplify"));
  EXPECT_THAT(error("p edge 3 1\ne 1 2\n"), HasSubstr("isolated"));
}

}  // namespace
}  // namespace taumix::test
