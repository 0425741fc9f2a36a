// Shards, ranks and kills must all give what one process does.
#include <random>

#include "host/request/loading.hpp"
#include "host/sampling/scheduler.hpp"
#include "kernels/executor.hpp"
#include "taumix/output.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/json_program.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

class Sharing : public JsonProgramTest {
 protected:
  void run_shards(const std::string& command, int count) const {
    for (int i = 0; i < count; ++i) {
      EXPECT_EQ(
          shell(concat(command, " --force --shard ", i, "/", count, " --out part", i, ".json"))
              .status,
          0);
    }
  }
};

const std::vector<std::string> shared_jobs{
    "taumix run coloring --graph torus:6x6 --colors 9 --pairs 3001",
    "taumix run hypercube -n 30 --pairs 3001 --max-steps 260 --lower",
    "taumix run graph-walk --graph path:5 --lazy --method doeblin --meeting-states --lag 90",
    "taumix scale coloring --graph regular:{n},3 --colors 7 --over n=8,12 --graphs 2 --pairs 501 "
    "--lower"};

TEST_F(Sharing, FourShardsMergeIntoOneRun) {
  for (const std::string& job : shared_jobs) {
    run_shards(job, 4);
    const json merged =
        json_of("taumix merge part2.json part0.json part3.json part1.json --out all.json --force");
    EXPECT_EQ(substance(merged), substance(json_of(job))) << job;
    EXPECT_EQ(substance(json_of(job + " --out all.json")), substance(merged)) << job;
  }
}

TEST_F(Sharing, AMissingShardIsNamedAndLeavesNoBound) {
  const std::string job = "taumix run hypercube -n 30";
  run_shards(job, 4);
  EXPECT_TRUE(saved("part1.json")["bounds"][0]["upper"].is_null());
  const json partial = json_of("taumix merge part0.json part1.json part3.json --out all.json", 3);
  EXPECT_THAT(partial["shortfall"].get<std::string>(), HasSubstr("missing or unfinished: 2/4."));
  EXPECT_TRUE(partial["bounds"][0]["upper"].is_null());
  expect_refusal("taumix merge part0.json --out all.json", "some pairs are only there");

  const json whole = substance(json_of(job));
  EXPECT_EQ(substance(json_of("cp all.json own.json; " + job + " --out own.json")), whole);
  EXPECT_EQ(substance(json_of("taumix merge all.json part2.json --out all.json")), whole);
  EXPECT_EQ(substance(json_of("taumix merge part?.json --out all.json")), whole);
}

TEST_F(Sharing, MergeRefusesOverlapsAndOtherExperiments) {
  const std::string job = "taumix run coloring --graph cycle:9 --colors 5 --force ";
  shell(job + "--method color-sets --max-steps 900 --shard 0/2 --out a.json");
  for (const auto& [options, cause] :
       {std::pair("--method color-sets --max-steps 900 --shard 1/3",
                  "its pairs 3,333 to 4,999 are already there"),
        {"--method disagreement-bits --max-steps 900 --shard 1/2",
         "the method is disagreement-bits there"},
        {"--method color-sets --max-steps 901 --shard 1/2", "the cap is 901 there, not 900"},
        {"--method color-sets --max-steps 900 --shard 1/2 --seed 2", "the seed is 2 there"},
        {"--method color-sets --max-steps 900 --shard 1/2 --pairs 2e4",
         "--pairs is 20,000 there"}}) {
    shell(job + options + " --out b.json");
    expect_refusal("taumix merge a.json b.json", cause);
  }
  expect_refusal("taumix merge a.json a.json", "already there");
  expect_refusal("taumix run hypercube -n 3 --shard 4/4", "from 0 to 3");
  expect_refusal("taumix run hypercube -n 3 --shard 0/4", "needs --out");
}

TEST(Merge, AnySplitInAnyOrderGivesTheWhole) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Request whole = request(concat("transpositions -n ", 2 + random() % 9));
    whole.pairs = 1 + random() % 60;
    whole.max_steps = 1 + random() % 60;
    std::vector<Result> shards;
    for (Request part = whole; part.shard.index < 1U + trial % 9; ++part.shard.index) {
      part.shard.count = 1 + trial % 9;
      shards.push_back(sampled(part));
    }
    while (shards.size() > 1) {
      std::ranges::shuffle(shards, random);
      shards.front() = merge(shards.front(), shards.back());
      shards.pop_back();
    }
    EXPECT_EQ(shards.front().sample, sampled(whole).sample);
    EXPECT_EQ(shards.front().bounds[0].upper, sampled(whole).bounds[0].upper);
  }
}

TEST(Dealing, ASlowWorkerHoldsNoOneUp) {
  constexpr u64 pairs = 10'000'000;
  const std::array speeds{1.0, 300.0, 300.0};
  Scheduler scheduler({0, pairs}, {}, speeds.size(), std::nullopt);
  std::array<double, 3> busy_until{};
  for (u64 dealt = 0; dealt < pairs;) {
    const auto worker = static_cast<u32>(std::ranges::min_element(busy_until) - busy_until.begin());
    const u64 batch = scheduler.deal(worker, 16, pairs).size();
    busy_until.at(worker) += static_cast<double>(batch) / speeds.at(worker);
    dealt += batch;
  }
  EXPECT_LT(std::ranges::max(busy_until), 1.01 * pairs / 601);
}

/// Too long ever to finish, it stands for a run that is killed, on a machine of any speed.
constexpr const char* unending = "taumix run hypercube -n 2000 --pairs 1e12 --out r.json";
constexpr const char* until_saved = " & until ! cmp -s r.json old; do sleep 0.05; done; ";

TEST_F(Sharing, ARunThatIsKilledSeveralTimesLosesNothing) {
  for (const int threads : {1, 3, 2}) {
    shell(concat("touch r.json; cp r.json old; ", unending, " --backend cpu --threads ", threads,
                 until_saved, "kill -KILL $!; wait"));
    EXPECT_EQ(saved("r.json")["standing"], "unfinished");
  }
  const u64 reached = saved("r.json")["finished_pairs"].back()[1];
  EXPECT_GT(saved("r.json")["pairs"], saved("old")["pairs"]);
  const std::string job = concat("taumix run hypercube -n 2000 --pairs ", reached + 100);
  EXPECT_EQ(substance(json_of(job + " --out r.json")), substance(json_of(job)));
}

#ifdef TAUMIX_MPIEXEC
std::string on_ranks(int ranks) {
  return concat(TAUMIX_MPIEXEC " --allow-run-as-root --oversubscribe --bind-to none -np ", ranks,
                " ");
}

TEST_F(Sharing, ThreeRanksGiveWhatOneProcessDoes) {
  for (const std::string& job : shared_jobs) {
    const json shared = json_of(on_ranks(3) + job + " --mpi --force --out r.json");
    EXPECT_EQ(substance(shared), substance(json_of(job))) << job;
    EXPECT_EQ(shared, saved("r.json"));
    EXPECT_EQ((shared.contains("points") ? shared["points"][0] : shared)["performance"]["ranks"],
              3);
  }
}

TEST_F(Sharing, RanksShareStandardInputUnderAnySpellingOfTheFlag) {
  const std::string piped = R"(printf '0 1\n1 2\n' | )";
  const std::string job = "taumix run ising --graph - --beta 0.1";
  const json shared = json_of(piped + on_ranks(2) + job + " --mpi=true");
  EXPECT_EQ(shared["performance"]["ranks"], 2);
  EXPECT_EQ(substance(shared), substance(json_of(piped + job)));
}

TEST_F(Sharing, AnotherLauncherIsRefused) {
  const Outcome outcome = shell("PMI_SIZE=4 taumix run hypercube -n 4 --mpi");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("each would do the whole job"));
}

TEST_F(Sharing, RanksDivideTheCoresThatTheyHave) {
  const std::string job =
      "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') taumix run cycle -n 9 --backend cpu --mpi";
  EXPECT_EQ(json_of(on_ranks(2) + job)["performance"]["threads"], 1);
}

TEST_F(Sharing, ASignalToTheLauncherLeavesTimeToSave) {
  const Outcome outcome = shell(concat("touch r.json old; ", on_ranks(3), unending, " --mpi",
                                       until_saved, "kill -TERM $!; wait"));
  EXPECT_THAT(outcome.err, HasSubstr("the finished work is in r.json"));
}

TEST_F(Sharing, RanksReportAMistakeOnce) {
  const auto [status, out, err] =
      shell(on_ranks(3) + "taumix run hypercube -n 0 --mpi 2>&1 | grep -c '^taumix:'");
  EXPECT_EQ(out, "1\n");
}

TEST_F(Sharing, ARankWithAnotherInputEndsTheJob) {
  shell(R"(mkdir other; printf '0 1\n1 2\n' >g.txt; printf '0 1\n0 2\n' >other/g.txt)");
  const std::string job = "taumix run ising --graph g.txt --beta 0.1 --mpi";
  const Outcome outcome =
      shell(concat(on_ranks(1), job, " : -np 1 -wdir ", scratch.path("other"), " ", job));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("not those of the other pairs"));
}

TEST_F(Sharing, AJobThatLosesARankCanBeContinuedOnOthers) {
  const Outcome outcome = shell(concat("touch r.json old; ", on_ranks(3), unending, " --mpi",
                                       until_saved, "kill -KILL $(pgrep -n -P $!); wait $!"));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("rank"));

  const json stopped = saved("r.json");
  shell(concat("cp r.json old; ", on_ranks(2), unending, " --mpi", until_saved,
               "kill -TERM $!; wait"));
  EXPECT_GT(saved("r.json")["pairs"], stopped["pairs"]);

  const Result result = std::get<Result>(load(scratch.path("r.json")));
  Memory memory;
  const Program program = load_chain(result.request)
                              .chain.program("identity", result.starts.value_or(Starts{}), memory);
  EXPECT_EQ(result.sample,
            run_job(program, memory, meeting_job(1, max_step_cap), result.sample.finished_pairs()));
}
#endif

}  // namespace
}  // namespace taumix::test
