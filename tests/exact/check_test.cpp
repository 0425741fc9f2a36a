#include "taumix/check.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "host/chains/state_spaces.hpp"
#include "host/request/loading.hpp"
#include "taumix/chains/cycle.hpp"
#include "taumix/detail/compile.hpp"
#include "taumix/detail/probe.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

/// A registered chain that is missing here fails the suite.
std::vector<Request> small_instance_of_every_method() {
  const std::map<std::string_view, std::vector<std::string>> instances{
      {"coloring", {"--graph path:3 --colors 4", "--graph path:3 --colors 4 --dynamics heat-bath"}},
      {"independent-set", {"--graph cube:3 --fugacity 0.7"}},
      {"independent-set-edge", {"--graph grid:2x3"}},
      {"independent-set-fixed", {"--graph path:13 --size 3"}},
      {"ising", {"--graph complete:4 --beta -0.4 --field 0.1", "--graph path:4 --beta 0.5"}},
      {"move-to-top", {"-n 4"}},
      {"transpositions", {"-n 4"}},
      {"adjacent-transpositions", {"-n 4"}},
      {"riffle", {"-n 4"}},
      {"hypercube", {"-n 4"}},
      {"cycle", {"-n 7", "-n 2"}},
      {"graph-walk", {"--graph grid:2x3 --lazy", "--graph complete:4 --lazy"}},
      {"matrix", {"--matrix " TAUMIX_SOURCE_DIR "/examples/weather.csv"}}};
  std::vector<Request> requests;
  for (const ChainType& type : Registry().types()) {
    for (const std::string& options : instances.at(type.name)) {
      std::ranges::copy(under_every_method(concat(type.name, " ", options)),
                        std::back_inserter(requests));
    }
  }
  return requests;
}

class Conformance : public testing::TestWithParam<Request> {};

TEST_P(Conformance, IsACouplingAndCertifiesWhatItClaims) {
  const CheckResult result = check(GetParam());
  EXPECT_TRUE(result.passed()) << to_text(result);
  EXPECT_EQ(result.contraction.has_value(), result.method.has_starts());
  EXPECT_EQ(result.domination.has_value(), result.method.is_certificate());
  if (result.domination) {
    EXPECT_LT(result.domination->dbar.back(), 1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Conformance, testing::ValuesIn(small_instance_of_every_method()),
                         [](const auto& info) {
                           return test_name(
                               concat(info.param.chain, " ", info.param.method, " ", info.index));
                         });

double beta_of(const std::string& line, Metric metric = Metric::Hamming) {
  return check(request(line), metric)
      .contraction.value_or(Contraction{.beta = HUGE_VAL, .pair = {}})
      .beta;
}

TEST(Check, FindsTheContractionsOfTheTextbooks) {
  constexpr double rounding = 1e-12;
  EXPECT_LE(beta_of("coloring --graph cycle:4 --colors 5 --method jerrum"),
            1 - 1.0 / 20 + rounding);
  EXPECT_LE(beta_of("coloring --graph path:3 --colors 7 --method jerrum"), 1 - 3.0 / 21 + rounding);
  EXPECT_LE(beta_of("independent-set-edge --graph torus:3x3 --method identity"), 1 + rounding);
  EXPECT_LE(beta_of("independent-set-edge --graph bipartite:4x4 --method identity"), 1 + rounding);
  EXPECT_LE(beta_of("independent-set-fixed --graph cycle:12 --size 2 --method matched"),
            1 - 3.0 / 24 + rounding);
  EXPECT_LE(beta_of("independent-set-fixed --graph cycle:12 --size 2 --method swapped"),
            1 - 6.0 / 24 + rounding);
  EXPECT_LE(beta_of("independent-set-fixed --graph cycle:14 --size 3 --method swapped"),
            1 - 2.0 / 42 + rounding);
  EXPECT_NEAR(beta_of("hypercube -n 5", Metric::Moves), 0.8, rounding);
  EXPECT_NEAR(beta_of("graph-walk --graph complete:7 --method optimal"), 1.0 / 6, rounding);
}

TEST(Check, TurnsAContractionIntoABound) {
  // 5·0.8^t first reaches 0.25 at t = 14, and 0.01 at t = 28.
  const CheckResult result = check(request("hypercube -n 5"));
  EXPECT_EQ(result.bounds.at(0).steps, 14);
  EXPECT_EQ(result.bounds.at(1).steps, 28);
  EXPECT_EQ(check(request("cycle -n 6")).bounds.at(0).steps, std::nullopt);
  EXPECT_EQ(check(request("hypercube -n 1")).bounds.at(0).steps, 1);
}

TEST(Check, RefusesWhatItCannotEnumerate) {
  EXPECT_THAT(input_error_of([] { check(request("hypercube -n 11")); }), HasSubstr("1,024 states"));
  EXPECT_THAT(
      input_error_of([] { check(request("graph-walk --graph complete:12 --method grand")); }),
      HasSubstr("too many moves"));
}

TEST(Check, GivesNoBoundIfTheMovesAreDisconnected) {
  const CheckResult result =
      check(request("coloring --graph cycle:6 --colors 3 --method jerrum"), Metric::Moves);
  EXPECT_TRUE(result.is_disconnected());
  EXPECT_EQ(result.bounds.at(0).steps, std::nullopt);
  EXPECT_THAT(to_text(result), HasSubstr("disconnected"));
}

/// Y waits for X whenever it is just ahead, which meets quickly and is no coupling.
struct Waiting : cycle::Opposite {
  Cell update(Move move, const auto& cells, auto more) const {
    Cell next = Opposite::update(move, cells, more);
    if (cells[0].y == cells[0].x + 1) next.y = cells[0].y;
    return next;
  }
};

/// The cycle on 8 states, with a wrong coupling, and with starts that are not the slowest.
Request faulty_cycle(const std::string& method) {
  Request faulty = request("cycle -n 8 --method " + method);
  ChainType type = faulty.chains.at("cycle");
  type.methods.push_back({"waiting", MethodKind::Pair});
  type.create = [sound = type.create](Parameters& parameters) {
    Chain chain = sound(parameters);
    chain.states.far_from = [](const State& state) { return State{(state[0] + 1) % 8}; };
    chain.recipes["waiting"] = {
        [](Memory&) { return compile_pair(Waiting{{{8}}}, plain_layout<u32>()); },
        [] { return Outlook(); }};
    return chain;
  };
  faulty.chains.put(type);
  return faulty;
}

TEST(Check, CatchesAWrongCouplingWithAWitness) {
  const CheckResult result = check(faulty_cycle("waiting"));
  EXPECT_FALSE(result.passed());
  EXPECT_EQ(result.bounds.at(0).steps, std::nullopt);
  EXPECT_THAT(
      to_text(result),
      HasSubstr(
          "from X = 0 and Y = 1,\n  Y goes to 1 with probability 1, but the chain does with 0.5"));
}

TEST(Check, CatchesAFalseCertificate) {
  const CheckResult result = check(faulty_cycle("opposite"));
  EXPECT_FALSE(result.witness);
  EXPECT_FALSE(result.passed());
  EXPECT_EQ(result.domination.value_or(Domination{}).first_failure, 1);
  EXPECT_TRUE(check(request("cycle -n 8")).passed());  // other registries keep their cycle
}

std::string random_instance(std::mt19937& random, const Scratch& scratch) {
  const auto pick = [&](u32 least, u32 most) -> u32 {
    return least + random() % (most - least + 1);
  };
  const auto graph = [&](u32 least, u32 most, double p) {
    return concat(" --graph gnp:", pick(least, most), ",", p, " --graph-seed ", random());
  };
  switch (pick(0, 8)) {
    case 0:
      return concat("coloring --colors ", pick(1, 5),
                    pick(0, 1) == 0 ? "" : " --dynamics heat-bath", graph(1, 3, 0.6));
    case 1:
      return concat("independent-set --fugacity ", pick(1, 4) * 0.5, graph(1, 6, 0.35));
    case 2:
      return "independent-set-edge" + graph(2, 6, 0.6);
    case 3:
      return concat("independent-set-fixed --size ", pick(1, 3), graph(3, 11, 0.06));
    case 4:
      return concat("ising --beta ", pick(0, 10) * 0.15 - 0.75, " --field ", pick(0, 2) * 0.3,
                    graph(1, 5, 0.6));
    case 5:
      return concat("graph-walk", pick(0, 1) == 0 ? " --lazy" : "", graph(2, 5, 0.8));
    case 6:
      return concat("graph-walk --graph regular:6,", pick(3, 5), " --graph-seed ", random());
    case 7:
      return concat(std::array{"cycle", "hypercube", "move-to-top", "transpositions", "riffle",
                               "adjacent-transpositions"}
                        .at(pick(0, 5)),
                    " -n ", pick(1, 4));
    default:
      std::string rows;
      const u32 n = pick(1, 4);
      for (u32 i = 1; i <= n * n; ++i)
        rows += concat(pick(0, 3) * pick(0, 9), i % n == 0 ? "\n" : ",");
      return "matrix --normalize --matrix " + scratch.write("matrix", rows);
  }
}

/// Returns how many theorems it has tested.
int expect_bounds_above_the_truth(const std::string& line) {
  Request instance = request(line);
  instance.eps = {0.6, 0.25, 0.05, 1e-4};
  const ExactResult truth = exact(instance);
  const auto chain = load_chain(instance).chain;
  const auto expect_above = [&](double steps, std::size_t i) {
    EXPECT_GE(std::ceil(steps), truth.bounds[i].time.value_or(~u64{0}))
        << "ε = " << instance.eps[i];
  };

  int theorems = 0;
  for (std::size_t i = 0; i < instance.eps.size(); ++i) {
    for (const Theorem& theorem :
         chain.theorems ? chain.theorems(instance.eps[i]) : std::vector<Theorem>()) {
      expect_above(theorem.steps, i);
      ++theorems;
    }
  }
  for (const MethodInfo& method : Registry().at(instance.chain).methods) {
    if (!chain.outlook(method.name).obstacle.empty()) continue;
    const CheckResult result = check(chain, {&method, 1}, instance, Metric::Hamming);
    EXPECT_TRUE(result.passed()) << to_text(result);
    for (std::size_t i = 0; i < instance.eps.size(); ++i) {
      if (const auto steps = result.bounds[i].steps) expect_above(static_cast<double>(*steps), i);
    }
  }
  return theorems;
}

TEST(Property, NoTheoremOrCertificateIsBelowTheTruth) {
  std::mt19937 random(3);
  const Scratch scratch;
  int instances = 0;
  int theorems = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const std::string line = random_instance(random, scratch);
    SCOPED_TRACE(line);
    // Some draws are no chain at all, such as too few colors or a row of zeros.
    if (input_error_of([&] { exact(request(line)); }) != "no error") continue;
    theorems += expect_bounds_above_the_truth(line);
    ++instances;
  }
  EXPECT_GT(instances, 300);
  EXPECT_GT(theorems, 500);
}

}  // namespace
}  // namespace taumix::test
