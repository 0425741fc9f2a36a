// Chains of the user's own. The install check builds the tutorial's as a program.
#include <gmock/gmock.h>

#include <numbers>

#include "examples/lattice_paths/lattice_paths.hpp"
#include "taumix/chains/ising.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using lattice_paths::HeatBath;

/// The second copy takes the opposite coin: a coupling, but one that keeps no order.
struct Contrary {
  using Cell = Both<u16>;
  HeatBath chain;

  Draws draws() const { return chain.draws(); }
  static bool settled(Cell cell) { return cell.x == cell.y; }
  void apply(Move move, auto& cells, auto more) const {
    const auto x = copy_x(cells);
    const auto y = copy_y(cells);
    chain.apply(move, x, more);
    chain.apply({move.a, 1 - move.b}, y, more);
  }
};

/// It claims that a path is forgotten once every point has been picked, which is false.
struct Touched {
  using Cell = u8;
  HeatBath chain;

  Draws draws() const { return chain.draws(); }
  static bool settled(Cell untouched) { return untouched == 0; }
  static Cell update(Move /*move*/, const auto& /*cells*/, auto /*more*/) { return 0; }
  std::vector<Cell> start() const { return std::vector<Cell>(2 * chain.n - 1, 1); }
};

struct Claims : lattice_paths::Model {
  using Model::Model;
  static constexpr auto name = "claims";
  static constexpr std::tuple methods{coupling<Contrary>("contrary", ""),
                                      bounding_chain<Touched>("touched", ""),
                                      extremal_pair<Identity<HeatBath>>("monotone", "")};
};

struct Modest : lattice_paths::Model {
  using Model::Model;
  static constexpr auto name = "modest";
  static constexpr std::tuple methods{coupling<Identity<HeatBath>>("identity", "")};
};

struct Boastful : lattice_paths::Model {
  using Model::Model;
  static constexpr auto name = "boastful";
  static std::vector<Theorem> theorems(double /*eps*/) { return {{"wishful", "1", 1}}; }
};

/// It claims that the two constant states of an antiferromagnet are the slowest, which is false.
struct Magnet {
  static constexpr auto name = "magnet";
  static constexpr auto summary = "";
  static constexpr auto example = "";
  static constexpr std::array options{graph_option, graph_format_option, graph_seed_option};
  struct HeatBath : ising::HeatBath<Adjacency> {
    Draws draws() const {  // NOLINT(bugprone-derived-method-shadowing-base-method)
      Draws draws{graph.vertices};
      for (u32 level = 0; level <= level_of(graph.max_degree, graph.max_degree); ++level)
        draws.add_cut(std::pow(7, level), 49);
      return draws;
    }
  };
  static constexpr std::tuple methods{extremal_pair<Identity<HeatBath>>("monotone", "")};
  std::shared_ptr<const Graph> graph;

  explicit Magnet(Parameters& parameters) : graph(parameters.graph()) {}
  HeatBath rule(Memory& memory) const { return {{{*graph, memory}, 1}}; }
  Starts starts() const { return {State(graph->vertex_count()), State(graph->vertex_count(), 1)}; }
  static bool is_state(const State& spins) { return std::ranges::max(spins) < 2; }
};

/// A coin is set at random; or else one of the mistakes that people make.
struct Flip {
  using Cell = u8;
  u32 mistake;

  Draws draws() const {
    if (mistake == 1) return {.a_range = 0, .b_range = 2};
    if (mistake == 2) return {.cuts = {2, 1}};
    return {.a_range = mistake == 3 ? 2U : 1U, .b_range = mistake == 4 ? 3U : 2U};
  }
  static Cell update(Move move, const auto& /*cells*/, auto /*more*/) { return move.b; }
};

struct Flipped {
  using Cell = u8;
  Flip chain;

  Draws draws() const { return chain.draws(); }
  static bool settled(Cell unknown) { return unknown == 0; }
  static Cell update(Move /*move*/, const auto& /*cells*/, auto /*more*/) { return 0; }
  std::vector<Cell> start() const {
    return {std::vector<Cell>(chain.mistake == 5 ? 0 : 1, chain.mistake == 6 ? 0 : 1)};
  }
};

struct Coin {
  static constexpr auto name = "coin";
  static constexpr auto summary = "";
  static constexpr auto example = "";
  static constexpr std::array options{OptionInfo{"mistake", "M", ""}};
  static constexpr std::tuple methods{bounding_chain<Flipped>("flipped", "")};
  u32 mistake;

  explicit Coin(Parameters& parameters) : mistake(parameters.integer("mistake", 0, 6)) {}
  Flip rule(Memory& /*memory*/) const { return {mistake}; }
  static Starts starts() { return {{0}, {1}}; }
  static bool is_state(const State& state) { return state[0] < 2; }
};

/// Its rule reads a table that no option describes, as one from a file would be.
struct Tabled : lattice_paths::Model {
  static constexpr auto name = "tabled";
  static inline std::vector<u32> table{1, 2};
  using Model::Model;

  HeatBath rule(Memory& memory) const {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    memory.place(table);
    return Model::rule(memory);
  }
  static void amend(Chain& chain) { chain.title = "paths with a table"; }
};

Registry own_chains() {
  Registry chains;
  for (const ChainType& type :
       {describe<lattice_paths::Model>("a"), describe<Claims>("b"), describe<Modest>("c"),
        describe<Boastful>("e"), describe<Magnet>("f"), describe<Coin>("d"),
        describe<Tabled>("g")}) {
    chains.put(type);
  }
  return chains;
}

Request own(const std::string& line) {
  Request made = request(line);
  made.chains = own_chains();
  return made;
}

struct Misspelt : Identity<HeatBath> {
  const Adjacency& neighbourhoods() const;
};
struct Unlisted : Identity<HeatBath> {
  static u32 observe(const auto& /*cells*/, u64 /*step*/) { return 0; }
};
struct Unwritten : Identity<HeatBath> {
  static constexpr u32 hooks = Hook::restart_y;
};
static_assert(model::MissesNeighborhoods<Misspelt> &&
              !model::MissesNeighborhoods<Identity<HeatBath>>);
static_assert(!HasSoundHooks<Unlisted> && !HasSoundHooks<Unwritten> &&
              HasSoundHooks<Identity<HeatBath>>);

TEST(OwnChain, RunsOnOtherTablesAreAnotherExperiment) {
  const auto shard = [](u32 index) {
    Request part = own("tabled -n 3");
    part.shard = {index, 2};
    return std::get<Result>(from_json(to_json(sampled(part))));
  };
  const Result first = shard(0);
  EXPECT_EQ(first.chain.title, "paths with a table");
  EXPECT_EQ(merge(first, shard(1)).standing, Standing::Finished);
  ++Tabled::table[1];
  EXPECT_THAT(input_error_of([&] { merge(first, shard(1)); }), testing::HasSubstr("tables"));
}

TEST(OwnChain, LatticePathsHaveTheirKnownLawAndGap) {
  // Of the six paths with n = 2, the Gaussian binomial counts 1, 1, 2, 1, 1 by area.
  std::vector<double> pi = exact(own("lattice-paths -n 2 --bias 2")).stationary;
  std::ranges::sort(pi);
  EXPECT_THAT(pi, testing::Pointwise(testing::DoubleNear(1e-12),
                                     {1. / 35, 2. / 35, 4. / 35, 4. / 35, 8. / 35, 16. / 35}));

  // Wilson's gap for paths of N steps is (1 − cos(π/N)) / (N − 1).
  Request slow = own("lattice-paths -n 4");
  slow.eps = {1e-4, 1e-8};
  const ExactResult solved = exact(slow);
  EXPECT_EQ(solved.states.size(), 70);
  EXPECT_NEAR(
      static_cast<double>(solved.bounds[1].time.value_or(0) - solved.bounds[0].time.value_or(0)),
      std::log(1e-4) / std::log1p(-(1 - std::cos(std::numbers::pi / 8)) / 7), 1.5);

  slow.eps = {0.25};
  slow.lower = true;
  const Bound bound = estimate(slow).bounds[0];
  EXPECT_THAT(bound.exact, testing::AllOf(testing::Ge(bound.lower), testing::Le(bound.upper)));
  EXPECT_GT(bound.lower, 0);
}

TEST(OwnChain, OnlyADeclaredCertificateBoundsAndCheckTestsTheClaim) {
  const Result modest = sampled(own("modest -n 3"));
  EXPECT_EQ(modest.scope, Scope::Pair);
  EXPECT_EQ(modest.bounds[0].upper, std::nullopt);
  EXPECT_TRUE(modest.bounds[0].coupling_time);

  EXPECT_TRUE(check(own("claims -n 3 --method monotone")).passed());
  EXPECT_TRUE(check(own("claims -n 3 --method contrary")).passed());
  EXPECT_TRUE(check(own("claims -n 3 --method contrary --bias 2")).witness);
  EXPECT_FALSE(check(own("claims -n 3 --method touched")).passed());
  EXPECT_THAT(input_error_of([] { sampled(own("modest -n 1 --from 1,5,1")); }),
              testing::HasSubstr("is_state"));
}

TEST(OwnChain, ABoundBelowTheExactValueOrTheLowerBoundIsWithheld) {
  for (const bool by_lower_bound : {false, true}) {
    Request false_claim = own("claims -n 4 --method touched");
    false_claim.lower = by_lower_bound;
    const Result result = by_lower_bound ? sampled(false_claim) : estimate(false_claim);
    EXPECT_THAT(result.bounds, testing::Each(testing::Field(&Bound::upper, std::nullopt)));
    EXPECT_THAT(result.shortfall,
                testing::HasSubstr(by_lower_bound ? "its lower bound" : "its exact value"));
    const Result loaded = std::get<Result>(from_json(to_json(result)));
    EXPECT_EQ(input_error_of([&] { mixing_time(loaded, 0.1); }), result.shortfall);
  }
}

TEST(OwnChain, MistakesAreNamed) {
  const std::array complaints{"no error",
                              "a_range and b_range must be 1 or more",
                              "the cuts must ascend",
                              "the rule updates cell move.a, with an a_range of 2",
                              "the rule reaches '2', which is_state refuses",
                              "flipped updates cell move.a, with an a_range of 1, but has 0",
                              "all cells of flipped are settled at its start"};
  for (u32 mistake = 0; mistake < complaints.size(); ++mistake) {
    const Request faulty = own(concat("coin --mistake ", mistake));
    EXPECT_THAT(input_error_of([&] { estimate(faulty); }), testing::HasSubstr(complaints[mistake]));
    EXPECT_THAT(input_error_of([&] { check(faulty); }), testing::HasSubstr(complaints[mistake]));
  }
}

TEST(OwnChain, AFalseCertificateIsPassedOverOrWithheldAtAnySize) {
  Request large = own("claims -n 12");
  large.pairs = 100;
  const Result sound = sampled(large);
  EXPECT_EQ(sound.method.value_or(MethodInfo{}).name, "monotone");
  EXPECT_THAT(to_text(sound), testing::HasSubstr("declared to be the slowest"));
  EXPECT_THAT(to_text(sound), testing::Not(testing::HasSubstr("proved")));

  for (const char* line : {"claims -n 12 --method touched", "magnet --graph path:40"}) {
    const Result refuted = std::get<Result>(from_json(to_json(sampled(own(line)))));
    EXPECT_EQ(refuted.bounds[0].upper, std::nullopt) << line;
    EXPECT_THAT(refuted.shortfall, testing::HasSubstr("declared to be a certificate, but"));
  }
  const Result no_coupling = sampled(own("claims -n 6 --bias 2 --method contrary"));
  EXPECT_EQ(no_coupling.bounds[0].coupling_time, std::nullopt);
}

TEST(OwnChain, AStudyTestsTheClaimToo) {
  StudyRequest study{"claims", {{"n", "{n}"}, {"pairs", "100"}}, {"n=8,12"}};
  study.chains = own_chains();
  EXPECT_EQ(scale(study).curves[0].method, "monotone");
  study.options["method"] = "touched";
  const Study refuted = scale(study);
  for (const Point& point : refuted.curves[0].points) EXPECT_EQ(point.bound(0).upper, std::nullopt);
}

TEST(OwnChain, AFalseTheoremIsLeftOut) {
  EXPECT_THAT(estimate(own("boastful -n 3")).bounds[0].theorems, testing::IsEmpty());
}

TEST(OwnChain, CheckTakesEveryMethodAndLeadsWithAFault) {
  const CheckResult all = std::get<CheckResult>(from_json(to_json(check(own("claims -n 3")))));
  EXPECT_EQ(all.methods.size(), 3);
  EXPECT_EQ(std::ranges::count_if(all.methods, &MethodCheck::passed), 2);
  EXPECT_FALSE(all.passed());
  EXPECT_EQ(all.method.name, "touched");
}

}  // namespace
}  // namespace taumix::test
