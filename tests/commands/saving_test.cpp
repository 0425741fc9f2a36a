#include <sys/resource.h>

#include <map>

#include "taumix/outputs.hpp"
#include "tests/support/json_program.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;
using Saving = JsonProgramTest;

TEST_F(Saving, AFinishedExperimentIsPrintedForAnyEps) {
  const std::string run = "taumix run coloring --graph cycle:30 --colors 5 --pairs 600";
  const json first = json_of(run + " --out r.json");
  const json again = json_of(run + " --out r.json --eps 0.1 --confidence 0.9");
  EXPECT_EQ(again["performance"], first["performance"]);
  EXPECT_EQ(substance(again), substance(json_of(run + " --eps 0.1 --confidence 0.9")));
}

TEST_F(Saving, ALargerCapMorePairsAndALowerBoundGiveWhatAFreshRunWould) {
  for (const std::string chain :
       {"hypercube -n 30", "ising --graph cycle:20 --beta 0.2",
        "graph-walk --graph path:9 --lazy --method doeblin --meeting-states"}) {
    shell("rm -f r.json");
    for (const char* options :
         {"--pairs 500 --max-steps 70", "--pairs 500 --max-steps 110", "--pairs 900",
          "--pairs 900 --lower", "--pairs 2000 --lower --eps 0.3,0.05"}) {
      const std::string run = concat("taumix run ", chain, " --json ", options);
      EXPECT_EQ(substance(json::parse(shell(run + " --out r.json").out)),
                substance(json::parse(shell(run).out)))
          << run;
    }
  }
}

TEST_F(Saving, ALargerCapRerunsOnlyTheCensoredPairs) {
  const Outputs outputs({.out = scratch.path("r.json"), .csv = {}, .plot = {}});
  Request cube = request("hypercube -n 100");
  cube.max_steps = 700;
  const Document capped = outputs.run(cube);
  outputs.write({&capped, 1});

  cube.max_steps = 5000;
  u64 rerun = 0;
  outputs.run(cube, {.progress = [&](const Progress& progress) { rerun = progress.finished; },
                     .notice = {}});
  EXPECT_GT(rerun, 0);
  EXPECT_EQ(rerun, std::get<Result>(capped).sample.censored());
}

TEST_F(Saving, AFileThatHoldsSomethingElseIsLeftAlone) {
  scratch.write("g.txt", "0 1\n1 2\n");
  const std::string run = "taumix run ising --graph g.txt --out r.json ";
  shell(run + "--beta 0.1 --pairs 900 --max-steps 9 --lower");
  const std::string before = scratch.read("r.json");
  const std::map<std::string, std::string> expected{
      {run + "--beta 0.2", "--beta is 0.1 there, not 0.2"},
      {run + "--beta 0.1 --seed 2", "the seed is 1 there, not 2"},
      {run + "--beta 0.1", "--lower is on there"},
      {run + "--beta 0.1 --lower --pairs 100", "--pairs is 900 there, not 100"},
      {run + "--beta 0.1 --lower --max-steps 8", "the cap is 9 there, not 8"},
      {run + "--beta 0.1 --lower --method identity", "the method is bounding there"},
      {run + "--beta 0.1 --lower --shard 1/2", "--shard is 0/1 there"},
      {"taumix run hypercube -n 3 --out r.json", "the chain is ising there"},
      {"taumix exact hypercube -n 3 --out r.json", "the command is run there, not exact"},
      {"taumix run hypercube -n 3 --csv r.json", "holds JSON"},
      {"taumix run hypercube -n 3 --out g.txt", "is not a result file"}};
  for (const auto& [command, cause] : expected) expect_refusal(command, cause);
  scratch.write("g.txt", "0 1\n0 2\n");
  expect_refusal(run + "--beta 0.1 --lower", "other contents");
  EXPECT_EQ(scratch.read("r.json"), before);

  scratch.write("moved.txt", "0 1\n1 2\n");
  EXPECT_EQ(shell("taumix run ising --graph moved.txt --out r.json --beta 0.10 --lower").status, 0);
  EXPECT_EQ(json_of("taumix run hypercube -n 3 --out r.json --force")["chain"]["name"],
            "hypercube");
}

TEST_F(Saving, ForceStillContinuesTheSameExperiment) {
  const json first = json_of("taumix run hypercube -n 30 --out r.json");
  EXPECT_EQ(json_of("chmod 600 r.json; taumix run hypercube -n 30 --out r.json --force"), first);
  EXPECT_EQ(shell("stat -c %a r.json").out, "600\n");
  EXPECT_EQ(json_of("taumix report r.json --eps 0.1")["bounds"][0]["upper"],
            json_of("taumix run hypercube -n 30 --eps 0.1")["bounds"][0]["upper"]);
}

TEST_F(Saving, AnAbandonedExtensionLeavesTheFinishedResult) {
  const json first = json_of("taumix run hypercube -n 30 --out r.json");
  const Outcome outcome = shell(
      "taumix run hypercube -n 30 --pairs 1e14 --out r.json & until [ -e r.json.finished ]; do "
      "sleep 0.05; done; kill $!; wait");
  EXPECT_THAT(outcome.err, HasSubstr("kept as r.json.finished"));
  EXPECT_EQ(saved("r.json.finished"), first);
}

TEST_F(Saving, TwoProcessesWithOneFileBothKeepTheirWork) {
  const OutputPaths paths{.out = scratch.path("r.json"), .csv = {}, .plot = {}};
  const Outputs early(paths);
  const Outputs late(paths);
  const Document first = early.run(request("hypercube -n 3"));
  const Document second = late.run(request("hypercube -n 4"));
  early.write({&first, 1});
  EXPECT_THAT([&] { late.write({&second, 1}); },
              testing::ThrowsMessage<Error>(HasSubstr("another process")));
  EXPECT_EQ(saved("r.json")["chain"]["size"], 3);
  EXPECT_EQ(json_of("taumix report r.json.*.json")["chain"]["size"], 4);
}

TEST_F(Saving, AFullDiskLeavesTheLastGoodFile) {
  shell("taumix run hypercube -n 300 --pairs 5 --out r.json");
  const std::string before = scratch.read("r.json");
  const auto [status, out, err] =
      shell("ulimit -f 8; taumix run hypercube -n 300 --pairs 2000 --out r.json");
  EXPECT_EQ(status, 1);
  EXPECT_THAT(out, HasSubstr("τ(0.25) ≤"));
  EXPECT_THAT(err, HasSubstr("cannot write r.json"));
  EXPECT_EQ(scratch.read("r.json"), before);
  EXPECT_EQ(shell("ls").out, "examples\nr.json\n");
}

TEST_F(Saving, PairsThatEndAreSavedWhileAnotherGoesOnForEver) {
  // From a and b, about half of the pairs meet at once, and the others are all but stuck apart.
  scratch.write("m.csv", "0,0,0.7,0.3\n0,0,0.7,0.3\n1e-18,1e-18,1,0\n1e-18,1e-18,0,1\n");
  const std::string run =
      "taumix run matrix --matrix m.csv --method independent --from 0 --to 1 --max-steps 1e17 "
      "--pairs 8 "
      "--threads 8 --backend cpu --out r.json";
  const u64 quick = 8 - json_of(
                            "taumix run matrix --matrix m.csv --method independent --from 0 --to 1 "
                            "--max-steps 5 --pairs 8",
                            0)["censored"]
                            .get<u64>();
  ASSERT_THAT(quick, testing::AllOf(testing::Gt(0), testing::Lt(8)));

  shell(concat(run, " & until grep -qs '\"pairs\": ", quick,
               ",' r.json; do sleep 0.1; done; kill -KILL $!"));
  const json unfinished = json_of("taumix report r.json --csv r.csv", 3);
  EXPECT_EQ(unfinished["standing"], "unfinished");
  EXPECT_EQ(unfinished["pairs"], quick);
  EXPECT_TRUE(unfinished["bounds"][0]["coupling_time"].is_null());
  EXPECT_TRUE(unfinished["summary"]["mean"].is_null());
  EXPECT_EQ(scratch.read("r.csv"), "time,survivors,survival,survival_upper\n");
  EXPECT_THAT(shell("taumix report r.json").out, testing::Not(HasSubstr("≤")));
}

TEST_F(Saving, ASignalSavesWhatHasFinished) {
  const std::string run = "taumix run hypercube -n 500 --pairs 1e12 --threads 1 --out r.json";
  u64 before = 0;
  for (const auto& [signal, status] : {std::pair("INT", 130), {"TERM", 143}}) {
    // The signal follows a periodic save, so whatever is added afterwards is its doing.
    const Outcome outcome = shell(concat(
        "touch r.json; cp r.json old; ", run,
        " & until ! cmp -s r.json old; do sleep 0.05; done; cp r.json old; sleep 0.1; kill -",
        signal, " $!; wait $!"));
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr("the same command continues it"));
    EXPECT_GT(saved("r.json")["pairs"], saved("old")["pairs"]);
    EXPECT_GE(saved("old")["pairs"], before);
    before = saved("r.json")["pairs"];
  }
  EXPECT_EQ(saved("r.json")["histogram"],
            json_of(concat("taumix run hypercube -n 500 --pairs ", before))["histogram"]);
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(Saving, MemoryDoesNotGrowWithThePairs) {
  EXPECT_EQ(json_of("taumix run hypercube -n 8 --pairs 1e8 --backend cpu --out r.json")["pairs"],
            100'000'000);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  EXPECT_LT(usage.ru_maxrss, 100'000);  // kB
}
#endif

}  // namespace
}  // namespace taumix::test
