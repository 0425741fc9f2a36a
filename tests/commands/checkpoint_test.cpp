#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "taumix/outputs.hpp"
#include "tests/support/json_program.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

class Checkpoints : public JsonProgramTest {
 protected:
  struct Stop {};

  /// Repeats a command until it ends. Each attempt is stopped a little later in the pilot, or else
  /// at its first report of any progress.
  json in_fits_and_starts(const std::function<Document(const Outputs&, const Observer&)>& command) {
    for (;; ++stops) {
      const Outputs outputs({.out = scratch.path("r.json")});
      int reports = 0;
      const auto stop = [&](const Progress& progress) {
        if ((progress.stage == Stage::Pilot && ++reports <= stops) ||
            (progress.stage != Stage::Pilot && progress.fraction == 0))
          return;
        stages.insert(progress.stage);
        throw Stop();
      };
      try {
        const Document document = command(outputs, {stop});
        outputs.write({&document, 1});
        EXPECT_FALSE(std::filesystem::exists(scratch.path("r.json.checkpoint")));
        return saved("r.json");
      } catch (Stop) {
        continue;
      }
    }
  }

  int stops = 0;
  std::set<Stage> stages;
};

TEST_F(Checkpoints, ARunThatIsStoppedAgainAndAgainEndsAsIfItWereNot) {
  for (const char* line : {"coloring --graph torus:40x40 --colors 9",
                           "ising --graph torus:40x40 --beta 0.2 --method identity"}) {
    Request job = request(line);
    job.pairs = 3;
    job.lower = true;
    if (!job.method.empty()) job.lag = 70'000;
    const json whole = json::parse(to_json(estimate(job)));
    const json stopped = in_fits_and_starts([&](const Outputs& outputs, const Observer& observer) {
      return outputs.run(job, observer);
    });
    EXPECT_EQ(substance(stopped), substance(whole));
    EXPECT_EQ(stopped["pilot"], whole["pilot"]);
    std::filesystem::remove(scratch.path("r.json"));
  }
  EXPECT_GT(stops, 10);
  EXPECT_TRUE(stages.contains(Stage::Pilot));
}

TEST_F(Checkpoints, AStudyContinuesThePilotThatPicksItsMethod) {
  const StudyRequest study{
      "coloring",
      {{"graph", "torus:{L}x{L}"}, {"colors", "9"}, {"pairs", "4"}, {"backend", "cpu"}},
      {"L=8,24"}};
  const json stopped = in_fits_and_starts([&](const Outputs& outputs, const Observer& observer) {
    return outputs.scale(study, observer);
  });
  EXPECT_EQ(substance(stopped), substance(json::parse(to_json(scale(study)))));
  EXPECT_GT(stops, 3);
}

/// The pair is frozen, so it stands for one that is long on a machine of any speed.
constexpr const char* frozen =
    "taumix run coloring --graph complete:3 --colors 3 --method identity --pairs 1 --backend cpu "
    "--out r.json --max-steps ";
constexpr const char* stopped_once_saved =
    "1e17 & until [ -e r.json ]; do sleep 0.05; done; kill -TERM $!; wait $!";

TEST_F(Checkpoints, ASignalLeavesOneAndASmallerCapPassesOverItsRuns) {
  EXPECT_EQ(shell(concat(frozen, stopped_once_saved)).status, 143);
  EXPECT_THAT(scratch.read("r.json.checkpoint"), testing::StartsWith("taumix checkpoint"));
  EXPECT_EQ(json_of(concat(frozen, 5), 3)["performance"]["steps"], 5);
  EXPECT_EQ(shell("ls").out, "examples\nr.json\n");
}

TEST_F(Checkpoints, ADamagedOneCostsOnlyItsRuns) {
  shell(concat(frozen, stopped_once_saved));
  scratch.write("r.json.checkpoint", scratch.read("r.json.checkpoint") + "x");
  const Outcome outcome = shell(concat(frozen, 5));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("its runs begin again"));
}

TEST_F(Checkpoints, AnotherFileOfThatNameIsLeftAlone) {
  scratch.write("r.json.checkpoint", "notes");
  expect_refusal(concat(frozen, 5), "r.json.checkpoint is needed");
  EXPECT_EQ(scratch.read("r.json.checkpoint"), "notes");
}

}  // namespace
}  // namespace taumix::test
