// No output replaces something that a user would miss.
#include <unistd.h>

#include <regex>

#include "tests/support/json_program.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Writing = JsonProgramTest;

TEST_F(Writing, AStreamIsAddedTo) {
  for (const char* redirected : {"/dev/stdout >>log", "/dev/fd/3 3>>log",
                                 "/proc/thread-self/fd/3 3>>log", "/dev/stderr 2>>log"}) {
    EXPECT_EQ(shell(concat("echo earlier >log; taumix run cycle -n 4 --csv ", redirected)).status,
              0);
    EXPECT_THAT(scratch.read("log"), StartsWith("earlier\ntime,survivors")) << redirected;
  }
  expect_refusal("echo earlier >log; taumix run cycle -n 4 --csv log >>log", "/dev/stdout goes");
  EXPECT_EQ(scratch.read("log"), "earlier\n");
}

TEST_F(Writing, AResultWithNoCurveReplacesNoTableOrFigure) {
  const std::string files = " --csv t.csv --plot f.svg";
  shell("taumix run cycle -n 4" + files);
  const std::string before = scratch.read("t.csv") + scratch.read("f.svg");
  for (const char* command : {"run graph-walk --graph cycle:4", "run cycle -n 4 --shard 0/2 --json",
                              "run cycle -n 40 --max-steps 2", "exact graph-walk --graph cycle:4",
                              "scale cycle -n {n} --over n=4,8 --shard 0/2 --json"}) {
    EXPECT_THAT(shell(concat("taumix ", command, files)).err, HasSubstr("t.csv is left as it was"));
    EXPECT_EQ(scratch.read("t.csv") + scratch.read("f.svg"), before) << command;
  }
}

TEST_F(Writing, StandardInputIsAnInputToo) {
  scratch.write("m.csv", "0.5,0.5\n1,0\n");
  for (const char* command : {"taumix run matrix --matrix - --csv m.csv <m.csv",
                              "cat m.csv | taumix exact matrix --matrix - --csv m.csv",
                              "cat m.csv | taumix exact matrix --matrix /dev/stdin --csv m.csv",
                              "taumix run matrix --matrix /dev/stdin --csv m.csv <m.csv"}) {
    expect_refusal(command, "--csv would replace");
    EXPECT_EQ(scratch.read("m.csv"), "0.5,0.5\n1,0\n");
  }
}

TEST_F(Writing, ADanglingLinkIsFollowed) {
  shell("mkdir d; ln -s d/t.csv link; taumix run cycle -n 4 --csv link");
  EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("link")));
  EXPECT_THAT(scratch.read("d/t.csv"), StartsWith("time,"));
  expect_refusal("ln -s absent/t.csv lost; taumix run cycle -n 4 --csv lost", "cannot write lost");
}

TEST_F(Writing, AFileThatCannotBeReplacedIsRefusedBeforeTheRun) {
  if (geteuid() != 0) GTEST_SKIP() << "it takes a second user";
  expect_refusal(
      "chmod 1777 .; cp $(command -v taumix) own; touch t.csv; chmod 666 t.csv; "
      "setpriv --reuid 65534 ./own run cycle -n 4 --csv t.csv",
      "cannot replace t.csv");
}

TEST_F(Writing, TheCopyOfAFinishedResultReplacesNothing) {
  scratch.write("precious", "keep");
  // Its pilot gives up, so it has a lower bound alone.
  const std::string job = "taumix run ising --graph complete:12 --beta 1 --lower --out r.json";
  const json first = json_of(job + " --pairs 1000", 3);
  ASSERT_EQ(first["pairs"], 0);
  shell("ln -s precious r.json.finished; " + job +
        " --pairs 1e13 & until [ -e r.json.finished.2 ]; do sleep 0.05; done; kill -TERM $!; wait");
  EXPECT_EQ(scratch.read("precious"), "keep");
  EXPECT_EQ(saved("r.json.finished.2"), first);
}

TEST_F(Writing, AFileGrowsWithItsHistogramAlone) {
  const std::string half_censored = "taumix run hypercube -n 16 --pairs 1e6 --max-steps ";
  const json result = json_of(half_censored + "50 --out r.json", 3);
  EXPECT_TRUE(result["censored_pairs"].is_null());
  EXPECT_LT(scratch.read("r.json").size(), 10'000);
  EXPECT_EQ(substance(json_of(half_censored + "50 --threads 1", 3)), substance(result));
  EXPECT_EQ(substance(json_of(half_censored + "200 --out r.json")),
            substance(json_of(half_censored + "200")));

  const std::string long_starts =
      "taumix run hypercube -n 1e6 --max-steps 10 --out s.json --pairs ";
  EXPECT_TRUE(json_of(long_starts + "1", 3)["starts"].is_null());
  EXPECT_EQ(json_of(long_starts + "2", 3)["pairs"], 2);
  EXPECT_LT(scratch.read("s.json").size(), 10'000);
}

TEST_F(Writing, RunsOfFormatOneAreContinued) {
  for (const auto& [file, status] :
       {std::pair("ising-shard.json", 0), {"ising-lag.json", 0}, {"well.json", 3}}) {
    shell(concat("cp " TAUMIX_SOURCE_DIR "/tests/saved/format-1-to-continue/", file, " r.json"));
    const std::string command = std::regex_replace(saved("r.json")["command"].get<std::string>(),
                                                   std::regex(" --shard 0/2"), "");
    EXPECT_TRUE(
        json::parse(shell("taumix report r.json --json").out)["bounds"][0]["estimate"].is_null());
    const json continued = json_of(command + " --out r.json", status);
    const json fresh = json_of(command, status);
    for (const char* key : {"histogram", "bounds", "far_pairs", "shortfall"})
      EXPECT_EQ(continued[key], fresh[key]) << file;
  }
}

TEST_F(Writing, WhatIsTooLargeIsRefusedBeforeTheWork) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer reserves more address space than any limit";
#endif
  // The graph would not fit either, so these messages show that it was never built.
  const std::string limited = "ulimit -v 600000; taumix ";
  expect_refusal(limited + "run ising --graph torus:10000x10000 --beta 0.1", "this run needs");
  expect_refusal(limited + "exact ising --graph torus:10000x10000 --beta 0.1",
                 "too large to enumerate");
  expect_refusal(limited + "exact ising --graph grid:3x4 --beta 0.4", "solving 4,096 states needs");
  expect_refusal(limited + "check graph-walk --graph cycle:13 --lazy --method grand",
                 "too many moves");
}

}  // namespace
}  // namespace taumix::test
