#include <cmath>
#include <map>

#include "host/study/sweep.hpp"
#include "taumix/output.hpp"
#include "tests/support/json_program.hpp"

namespace taumix::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Scale = JsonProgramTest;

TEST(Sweep, ListsAndRanges) {
  const auto values = [](const char* text) { return parse_sweep(text).values; };
  EXPECT_THAT(values("n=16..130:x2"), ElementsAre("16", "32", "64", "128"));
  EXPECT_THAT(values("n=1..4:x1.5"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(values("l=1.0..4:x1.5"), ElementsAre("1", "1.5", "2.25", "3.375"));
  EXPECT_THAT(values("b=0.1..0.3:+0.05"), ElementsAre("0.1", "0.15", "0.2", "0.25", "0.3"));
  EXPECT_THAT(values("b=-0.3..0.1:+0.1"), ElementsAre("-0.3", "-0.2", "-0.1", "0", "0.1"));
  EXPECT_THAT(values("x = 3..5, 1e3, 0.50, ../g.col"),
              ElementsAre("3", "4", "5", "1000", "0.5", "../g.col"));
}

TEST_F(Scale, FindsTheLawsOfTheHypercubeAndTheCycle) {
  const json cube = json_of("taumix scale hypercube -n {n} --over n=64..4096:x2");
  EXPECT_EQ(cube["fit"]["law"], "n ln n");
  EXPECT_NEAR(cube["fit"]["constant"].get<double>(), 1, 0.05);
  ASSERT_EQ(cube["points"].size(), 7);

  const json cycle = json_of("taumix scale cycle -n {n} --over n=16..256:x2");
  EXPECT_EQ(cycle["fit"]["law"], "n^2");
  EXPECT_NEAR(cycle["fit"]["constant"].get<double>(), 0.25, 0.0125);
  EXPECT_NEAR(cycle["fit"]["exponent"].get<double>(), 2, 0.03);
}

TEST_F(Scale, APointDependsOnItsOwnParametersAlone) {
  const std::string study =
      "taumix scale coloring --graph torus:{L}x{L} --colors 9 --pairs 200 --over ";
  const json rising = json_of(study + "L=4,6,8")["points"];
  const json falling = json_of(study + "L=8,4")["points"];
  EXPECT_EQ(substance(rising[2]), substance(falling[0]));
  EXPECT_EQ(substance(rising[0]), substance(falling[1]));
  EXPECT_NE(rising[0]["seed"], rising[1]["seed"]);
  EXPECT_EQ(json_of(rising[1]["command"])["histogram"], rising[1]["histogram"]);
  scratch.write("point.json", rising[1].dump());
  EXPECT_EQ(shell("taumix report point.json").status, 0);
}

TEST_F(Scale, OneCurveKeepsOneMethod) {
  // Alone, 17 colors would get disagreement-bits, which cannot meet with 8.
  const json study =
      json_of("taumix scale coloring --graph torus:6x6 --colors {q} --pairs 50 --over q=17,8");
  for (const json& point : study["points"]) EXPECT_EQ(point["method"], "color-sets");

  const json compared = json_of(
      "taumix scale transpositions -n {n} --method {m} --pairs 500 --over m=marking,identity "
      "--over n=8..64:x2");
  ASSERT_EQ(compared["curves"].size(), 2);
  EXPECT_EQ(compared["curves"][1]["method"], "identity");
  EXPECT_EQ(compared["curves"][1]["fit"]["laws"][0]["law"], "n^2");
  EXPECT_EQ(compared["points"][5]["at"], (json{{"n", "16"}, {"m", "identity"}}));
  EXPECT_TRUE(compared["points"][5]["bounds"][0]["upper"].is_null());
}

TEST_F(Scale, APointWithoutAnAnswerDoesNotEndTheStudy) {
  const auto [status, out, err] = shell(
      "taumix scale ising --graph torus:6x6 --beta {b} --over b=0.1,5,0.2 --max-sweeps 500 --pairs "
      "50 --csv t.csv --out s.json");
  EXPECT_EQ(status, 3);
  EXPECT_THAT(out, HasSubstr("no mean: 50 censored at 18,000 steps; raise --max-sweeps"));
  const json means = saved("s.json")["curves"][0]["means"];
  EXPECT_TRUE(means[1]["mean"].is_null());
  EXPECT_GT(means[2]["mean"], means[0]["mean"]);
  EXPECT_TRUE(saved("s.json")["fit"].is_null());
  EXPECT_THAT(scratch.read("t.csv"),
              HasSubstr("\n5,36,bounding,all-starts,finished,1,50,50,,,0.25,,,,,0.01,,,,\n"));
  EXPECT_EQ(shell("taumix report s.json").out, out);
}

TEST_F(Scale, LatticesGetTheExponentOfSweepsAgainstTheSide) {
  // Without coupling between sites this is the coupon collector, in any dimension: n·H(n) steps.
  const json fit =
      json_of("taumix scale ising --graph torus:{L}x{L} --beta 0 --over L=4,16")["fit"];
  const double harmonic_16 = 3.380729;
  const double harmonic_256 = 6.124345;
  EXPECT_NEAR(fit["side_exponent"].get<double>(),
              std::log(harmonic_256 / harmonic_16) / std::log(4), 0.015);
  EXPECT_TRUE(fit["law"].is_null());
}

TEST_F(Scale, ErrorsOnRandomGraphsAreTheSpreadBetweenThem) {
  const std::string command =
      "taumix scale independent-set --graph gnp:{n},0.1 --pairs 100 --over n=10,12,14,16";
  const json study = json_of(command + " --graphs 2");
  ASSERT_EQ(study["points"].size(), 8);
  EXPECT_NE(study["points"][0]["chain"]["hash"], study["points"][1]["chain"]["hash"]);
  const double first = study["points"][0]["summary"]["mean"];
  const double second = study["points"][1]["summary"]["mean"];
  const json point = study["curves"][0]["means"][0];
  EXPECT_NEAR(point["mean"].get<double>(), (first + second) / 2, 1e-9);
  EXPECT_NEAR(point["standard_error"].get<double>(), std::abs(first - second) / 2, 1e-9);
  EXPECT_THAT(json_of(command)["fit"]["why_no_law"].get<std::string>(), HasSubstr("--graphs"));
}

TEST_F(Scale, EveryPointIsCheckedBeforeTheFirstRuns) {
  const std::map<std::string, std::string> expected{
      {"coloring --graph complete:{n} --colors 9 --over n=3,20", "at n=20, --colors must be"},
      {"hypercube -n {n} --pairs {p} --over n=3 --over p=5,0", "at n=3, p=0, --pairs must be"},
      {"hypercube -n 3", "needs one --over"},
      {"hypercube -n {n} --over n", "NAME=VALUES"},
      {"hypercube -n {n} --over n=9..3", "must ascend"},
      {"hypercube -n {n} --over n=2..9:x1", "must ascend"},
      {"hypercube -n {n} --over n=3,4,3.0", "'3' twice"},
      {"hypercube -n {n} --over n=1..1e12", "at most 10,000"},
      {"hypercube -n {n} --over n=3,", "empty value"},
      {"hypercube -n 3 --over n=3", "no other option has {n}"},
      {"hypercube -n {n} --seed {s} --over n=3", "no --over s"},
      {"hypercube -n {n} --over n=3 --graphs 2", "for random families"},
      {"hypercube -n {n} --over n=3 --plot x.png", ".svg or .html"}};
  for (const auto& [arguments, cause] : expected)
    expect_refusal("taumix scale " + arguments, cause);
}

TEST_F(Scale, ALargerCapGivesWhatAFreshStudyWould) {
  const std::string study =
      "taumix scale coloring --graph torus:{L}x{L} --colors 12 --pairs 100 --over L=4,6 "
      "--max-steps ";
  json_of(study + "30 --out s.json", 3);
  EXPECT_EQ(substance(json_of(study + "30000 --out s.json")), substance(json_of(study + "30000")));
}

TEST_F(Scale, MoreValuesPairsAndGraphsAddOnlyTheNewWork) {
  const std::string study = "taumix scale coloring --graph regular:{n},3 --colors 7 ";
  const json first = json_of(study + "--over n=10,20 --pairs 100 --out s.json");
  const json wider = json_of(study + "--over n=30,10,20 --pairs 100 --out s.json");
  EXPECT_EQ(wider["points"][1], first["points"][0]);  // with its seconds, so it did not run again
  const std::string last = study + "--over n=30,10,20 --pairs 150 --graphs 2";
  EXPECT_EQ(substance(json_of(last + " --out s.json")), substance(json_of(last)));
  expect_refusal(study + "--over n=10,20 --pairs 150 --graphs 2 --out s.json",
                 "the point n=30 is only there");
  expect_refusal(last + " --seed 2 --out s.json", "at n=30, the seed is");
}

TEST_F(Scale, NamesALawOnlyWhereTheSizesExcludeItsRivals) {
  const auto fit_of = [&](const std::string& study, int status = 0) {
    return json_of("taumix scale " + study + " --pairs 1000", status)["fit"];
  };
  EXPECT_EQ(fit_of("riffle -n {n} --over n=8..4096:x2")["law"], "ln n");
  const json narrow = fit_of("riffle -n {n} --over n=40..64");
  EXPECT_THAT(narrow["why_no_law"], HasSubstr("leave open ln n, n,"));
  EXPECT_THAT(narrow["why_no_law"], HasSubstr("would decide"));
  for (const json& open :
       {narrow, fit_of("ising --graph torus:{L}x{L} --beta 0.44068679 --over L=4,6,8,12"),
        fit_of("ising --graph torus:{L}x{L} --beta 0.4 --over L=4..12:+2"),
        fit_of("ising --graph cycle:{n} --beta 1 --over n=4..32:+4"),
        fit_of("ising --graph torus:{L}x{L} --beta 0.5 --over L=3..8"),
        fit_of("independent-set --graph bipartite:{m}x{m} --over m=3..6,40", 3)}) {
    EXPECT_TRUE(open["law"].is_null()) << open;
  }
}

TEST_F(Scale, AnUnfinishedPointRulesALawOutAndTheFigureDrawsNone) {
  Study study = scale({"cycle", {{"n", "{n}"}, {"max-steps", "1e6"}}, {"n=8..128:x2"}});
  ASSERT_NE(fit(study.curves[0]).value_or(Fit{}).law(), nullptr);
  Result& last = study.curves[0].points.back().runs[0];
  last.sample = Sample({0, 10'000}, PairSet(0, 10'000), Histogram());
  const Fit fitted = fit(study.curves[0]).value_or(Fit{});
  EXPECT_THAT(fitted.why_no_law, HasSubstr("the unfinished point at n = 128 is too slow for n^2"));
  EXPECT_EQ(fitted(64), std::nullopt);
  const Document document = study;
  EXPECT_THAT(to_svg({&document, 1}), HasSubstr("no law chosen"));
  EXPECT_THAT(to_svg({&document, 1}), testing::Not(HasSubstr("T ≈")));
}

}  // namespace
}  // namespace taumix::test
