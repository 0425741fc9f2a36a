#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "taumix/detail/chain.hpp"
#include "tests/support/program.hpp"

namespace taumix::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Cli = ProgramTest;

TEST_F(Cli, TextLeadsWithTheAnswer) {
  const auto [status, out, err] =
      shell("taumix run coloring --graph torus:16x16 --colors 9 --pairs 1e3 --backend cpu");
  EXPECT_EQ(status, 0);
  EXPECT_EQ(err, "");
  EXPECT_THAT(out,
              testing::StartsWith("coloring, Metropolis, 9 colors on torus:16x16 (256 vertices"));
  EXPECT_THAT(out, testing::ContainsRegex(R"(τ\(0.25\) ≤ 1[0-9],[0-9]+ steps .* 15,971)"));
}

TEST_F(Cli, ANumberMayBeAFractionOrAPercentage) {
  const json result =
      json::parse(shell("taumix run hypercube -n 4 --eps 1/8 --confidence 95% --json").out);
  EXPECT_EQ(result["bounds"][0]["eps"], 0.125);
  EXPECT_EQ(result["confidence"], 0.95);
}

TEST_F(Cli, JsonHasTheDocumentedKeys) {
  const Outcome outcome = shell(
      "taumix run ising --graph torus:4x4 --beta -0.2 --pairs 2000 --seed 5 --max-steps 200 "
      "--eps 0.6,0.01 --json --out result.json --csv curve.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(scratch.read("result.json"), outcome.out);
  const json result = json::parse(outcome.out);
  EXPECT_EQ(result["format"], 2);
  EXPECT_EQ(result["chain"]["name"], "ising");
  EXPECT_EQ(result["chain"]["parameters"]["beta"], -0.2);
  EXPECT_EQ(result["chain"]["graph"]["edges"], 32);
  EXPECT_EQ(result["method"], "bounding");
  EXPECT_EQ(result["scope"], "all-starts");
  EXPECT_EQ(result["finished_pairs"], json::parse("[[0, 2000]]"));
  EXPECT_EQ(result["bounds"][0]["upper"], result["bounds"][0]["coupling_time"]);
  EXPECT_TRUE(result["bounds"][0]["lower"].is_null());
  EXPECT_TRUE(result["bounds"][0]["theorem"].is_null());

  const auto times = result["histogram"]["time"].get<std::vector<u64>>();
  const auto counts = result["histogram"]["count"].get<std::vector<u64>>();
  const auto censored = result["censored"].get<u64>();
  EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()), times.end());
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), censored), 2000);
  EXPECT_EQ(result["performance"]["steps"],
            std::inner_product(times.begin(), times.end(), counts.begin(), 200 * censored));

  const std::string curve = scratch.read("curve.csv");
  EXPECT_THAT(curve, testing::StartsWith("time,survivors,survival,survival_upper\n0,2000,1,1\n"));
  EXPECT_EQ(std::ranges::count(curve, '\n'), times.size() + 2);

  const json again = json::parse(shell(result["command"].get<std::string>() + " --json").out);
  EXPECT_EQ(again["histogram"], result["histogram"]);
}

TEST_F(Cli, APairMethodSaysWhatItDoesNotShow) {
  const Outcome outcome = shell("taumix run transpositions -n 8 --method identity");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("not[ \n]a[ \n]bound[ \n]on[ \n]the[ \n]mixing"));
}

TEST_F(Cli, NoCertificateIsStatusThreeWithACommandThatWorks) {
  scratch.write("it's a ring", "p edge 9 9\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8 9\n9 1\n");
  const Outcome outcome =
      shell("taumix run independent-set-fixed --graph it* --size 3 --pairs 500 --json");
  EXPECT_EQ(outcome.status, 3);
  const json result = json::parse(outcome.out);
  EXPECT_THAT(result["shortfall"].get<std::string>(), HasSubstr("--size of at most 2"));
  const auto follow = [&](int i) {
    return shell(result["suggestions"][i]["command"].get<std::string>());
  };
  EXPECT_THAT(follow(0).out, HasSubstr("τ(0.25) ≥"));
  EXPECT_THAT(follow(1).out, HasSubstr("not a certificate"));
}

TEST_F(Cli, BadUsageIsOneLineAndStatusTwo) {
  scratch.write("bad.col", "p edge 2 1\ne 1 3\n");
  const std::map<std::string, std::string> expected{
      {"frobnicate", "'frobnicate'"},
      {"run", "the chain must be one of"},
      {"run colouring --colors 3", "not 'colouring'. Did you mean coloring?"},
      {"run hypercube -n 3 --colors 3", "'--colors' is not expected"},
      {"run hypercube -n 3 move-to-top", "'move-to-top'"},
      {"run hypercube -n 3 -n 4", "-n is given twice"},
      {"run hypercube -n", "-n"},
      {"run hypercube -n 3 --lag 5 --to 0,0,0", "no --to"},
      {"run hypercube -n 3 --meeting-states", "for matrix and graph-walk"},
      {"run transpositions -n 3 --lag 5 --method marking", "choose a pair method"},
      {"exact transpositions -n 8", "at most 5,040 states"},
      {"exact hypercube -n 3 --pairs 5", "'--pairs' is not expected"},
      {"run hard-core --graph path:3", "Did you mean independent-set?"},
      {"check transpositions -n 3 --method mark", "must be one of marking, identity"},
      {"check hypercube -n 3 --metric euclid", "hamming or moves"},
      {"run hypercube -n 3 --eps 0.1,0", "--eps must be a number above 0 and below 1"},
      {"run hypercube -n 3 --confidence 99", "--confidence must be"},
      {"run hypercube -n 3 --pairs 2.5", "--pairs must be a whole number from 1"},
      {"run hypercube -n 3 --seed -1", "--seed must be"},
      {"run hypercube -n 3 --backend tpu", "auto, cpu or cuda"},
      {"run hypercube -n 3 --max-steps 5 --max-sweeps 5", "not both"},
      {"run hypercube -n 3 --out missing/x.json", "cannot write missing/x.json"},
      {"run hypercube -n 3 --out x --csv ./x", "--csv would replace x"},
      {"run ising --beta 1 --graph bad.col --out bad.col", "--out would replace bad.col"},
      {"run ising --beta 1 --graph bad.col", "bad.col, line 2"}};
  for (const auto& [arguments, cause] : expected) {
    const auto [status, out, err] = shell("taumix " + arguments);
    EXPECT_EQ(status, 2) << arguments;
    EXPECT_EQ(out, "") << arguments;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(err, '\n'), 1) << err;
  }
}

TEST_F(Cli, AFailedWriteIsStatusOneAndStillPrintsTheResult) {
  const auto [status, out, err] = shell("taumix run hypercube -n 3 --csv /dev/full");
  EXPECT_EQ(status, 1);
  EXPECT_THAT(out, HasSubstr("τ(0.25)"));
  EXPECT_THAT(err, HasSubstr("No space left"));
}

constexpr const char* endless = "taumix run ising --graph torus:8x8 --beta 5 --max-steps 1e15";

TEST_F(Cli, AnInterruptedRunLeavesOldFilesAlone) {
  scratch.write("old.csv", "precious");
  const Outcome outcome =
      shell(concat("timeout --preserve-status -s INT 1 ", endless, " --csv old.csv"));
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(shell("ls; cat old.csv").out, "examples\nold.csv\nprecious");
}

TEST_F(Cli, ATerminalGetsAProgressBar) {
  const Outcome outcome =
      shell(concat("script -qc 'timeout 2 ", endless, "' /dev/null </dev/null"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("% +0 of 10,000 pairs, .* left"));
}

TEST_F(Cli, ListAndHelpKnowEveryChainAndTheirExamplesRun) {
  const std::string list = shell("taumix list").out;
  EXPECT_EQ(json::parse(shell("taumix list --json").out)["chains"].size(),
            Registry().types().size());
  EXPECT_THAT(shell("taumix --help").out, HasSubstr("Examples:"));
  for (const ChainType& type : Registry().types()) {
    const std::string example = concat("taumix run ", type.name, " ", type.example);
    EXPECT_THAT(list, HasSubstr(concat("\n", type.name, " ")));
    EXPECT_THAT(shell(concat("taumix run ", type.name, " --help")).out, HasSubstr(example));
    EXPECT_EQ(shell(example + " --pairs 20").status, 0);
  }
}

TEST_F(Cli, ExactAndCheckHaveTheirJson) {
  const json solved = json::parse(
      shell("taumix exact matrix --matrix examples/two-states.csv --json --csv d.csv").out);
  EXPECT_EQ(solved["states"], 2);
  EXPECT_EQ(solved["bounds"][1]["exact"], 7);
  EXPECT_NEAR(solved["pi"][0].get<double>(), 2.0 / 3, 1e-15);
  EXPECT_THAT(scratch.read("d.csv"), testing::StartsWith("time,d,dbar\n0,0.66666"));

  const json checked = json::parse(shell("taumix check hypercube -n 4 --json").out);
  EXPECT_EQ(checked["marginals"], true);
  EXPECT_NEAR(checked["beta"].get<double>(), 0.75, 1e-12);
  EXPECT_EQ(checked["certificate"]["holds"], true);

  EXPECT_EQ(shell("taumix exact graph-walk --graph cycle:4").status, 3);
  EXPECT_EQ(shell("taumix check coloring --graph cycle:3 --colors 3 --method jerrum --metric moves")
                .status,
            3);
}

class Manual : public ProgramTest, public testing::WithParamInterface<const char*> {};

/// In a page's console blocks, every line after a command must be part of what it prints.
TEST_P(Manual, RunsAsWritten) {
  std::ifstream page(concat(TAUMIX_SOURCE_DIR "/docs/", GetParam(), ".md"));
  int commands = 0;
  std::optional<Outcome> outcome;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("$ ")) {
      outcome = shell(line.substr(2));
      EXPECT_EQ(outcome->err, "") << line;
      ++commands;
    } else if (line.starts_with("```")) {
      outcome.reset();
    } else if (outcome) {
      EXPECT_THAT(outcome->out, HasSubstr(line));
    }
  }
  EXPECT_GE(commands, 3);
}

INSTANTIATE_TEST_SUITE_P(Page, Manual, testing::Values("tour", "studies", "long-runs"));

TEST_F(Cli, TheSharedDrawConditionIsMentionedOnlyWhereItExplainsAFailure) {
  const std::string matrix = " matrix --matrix examples/never-shared.csv";
  for (const std::string& command : {"run" + matrix, "exact" + matrix, "check" + matrix}) {
    EXPECT_THAT(shell("taumix " + command).out, testing::Not(HasSubstr("shared-draw"))) << command;
  }
  EXPECT_THAT(shell("taumix run" + matrix + " --method grand-shared --max-steps 99").out,
              HasSubstr("the shared-draw condition fails"));
}

}  // namespace
}  // namespace taumix::test
