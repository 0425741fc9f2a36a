#include <gtest/gtest.h>

#include <memory>
#include <numeric>
#include <sstream>

#include "host/chains/explorer.hpp"
#include "host/chains/starts.hpp"
#include "host/request/loading.hpp"
#include "taumix/exact.hpp"
#include "tests/chains/reference_cases.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

Request request_for(const Instance& instance, const std::string& more_arguments = "") {
  Request made = request(instance.arguments + " " + more_arguments);
  static const Scratch scratch;
  if (made.chain == "matrix") made.options["matrix"] = scratch.write("matrix", instance.input);
  if (instance.vertices == 0) return made;
  std::vector<Edge> edges;
  std::istringstream text(instance.input);
  char dash = 0;
  for (Edge edge{}; text >> edge.u >> dash >> edge.v;) edges.push_back(edge);
  made.graph = std::make_shared<const Graph>(instance.vertices, edges);
  return made;
}

void expect_no_bound(const Result& result) {
  EXPECT_NE(result.shortfall, "");
  for (const Bound& bound : result.bounds) EXPECT_EQ(bound.upper, std::nullopt);
}

void expect_law(const ReferenceCase& reference, const Law& law) {
  Request run = request_for(reference.instance, law.arguments);
  run.pairs = std::clamp<u64>(static_cast<u64>(2e7 / law.mean), 2000, 200'000);
  if (run.chain == "riffle") run.pairs = 10'000;
  run.confidence = 1 - false_alarm;
  const Result result = sampled(run);
  EXPECT_TRUE(has_mean(result.sample, law.mean));
  EXPECT_EQ(result.scope, run.from ? Scope::Pair : Scope::AllStarts);

  for (std::size_t i = 0; i < reference_eps.size(); ++i) {
    const Bound& bound = result.bounds.at(i);
    EXPECT_TRUE(has_quantile(result.sample, reference_eps.at(i), law.quantiles.at(i)));
    EXPECT_GE(bound.coupling_time, law.quantiles.at(i));
    if (run.from) {
      EXPECT_EQ(bound.upper, std::nullopt);
    } else {
      EXPECT_GE(bound.upper, reference.tau.at(i));
    }
    for (const ProvedBound& theorem : bound.theorems) EXPECT_GE(theorem.steps, reference.tau.at(i));
  }
}

class Reference : public testing::TestWithParam<ReferenceCase> {};

TEST_P(Reference, SampledLawsAreTheExactOnes) {
  for (const Law& law : GetParam().laws) {
    SCOPED_TRACE(law.arguments);
    if (law.mean == never) {
      expect_no_bound(sampled(request_for(GetParam().instance, law.arguments)));
    } else {
      expect_law(GetParam(), law);
    }
  }
}

TEST_P(Reference, ExactTimesAgreeToTheStep) {
  const ReferenceCase& reference = GetParam();
  if (reference.states == 0 && !reference.instance.arguments.starts_with("cycle")) {
    EXPECT_NE(input_error_of([&] { exact(request_for(reference.instance)); }), "no error");
    return;
  }
  Request solve = request_for(reference.instance);
  solve.eps = {0.25, 0.01, 0.004};  // the last takes the curve past τ̄(0.01)
  const ExactResult result = exact(solve);
  for (std::size_t i = 0; i < reference_eps.size(); ++i) {
    EXPECT_EQ(result.bounds[i].time.value_or(0), reference.tau.at(i));
    if (reference.taubar.at(i) == 0) continue;
    EXPECT_EQ(result.states.size(), reference.states);
    EXPECT_GT(result.curve.at(reference.taubar.at(i) - 1).dbar, reference_eps.at(i) + 1e-14);
    EXPECT_LE(result.curve.at(reference.taubar.at(i)).dbar, reference_eps.at(i) + 1e-14);
  }
}

TEST_P(Reference, EnumeratedLawsAreTheExactOnes) {
  if (GetParam().states == 0) return;
  for (const Law& law : GetParam().laws) {
    const Request made = request_for(GetParam().instance, law.arguments);
    const auto chain = load_chain(made).chain;
    const bool has_starts = Registry().at(made.chain).method(made.method).has_starts();
    Memory host;
    const std::vector<double> survival = exact_survival(
        chain.program(made.method,
                      has_starts ? read_starts(chain.states, made.from, made.to) : Starts{}, host),
        law.mean == never ? 100 : 6 * law.quantiles[1], 1e11);
    if (law.mean == never) {
      EXPECT_NEAR(survival.back(), 1, 1e-12) << law.arguments;
    } else {
      EXPECT_NEAR(std::reduce(survival.begin(), survival.end()), law.mean, 2e-6) << law.arguments;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Reference, testing::ValuesIn(reference_cases()),
                         [](const auto& info) {
                           return test_name(concat(info.param.instance.arguments, " ", info.index));
                         });

class Defective : public testing::TestWithParam<Instance> {};

TEST_P(Defective, GetsNoBoundOfAnyKind) {
  Request run = request_for(GetParam());
  for (const auto cap : {std::optional<u64>(), std::optional<u64>(2000)}) {
    run.max_steps = cap;
    const Result result = sampled(run);
    expect_no_bound(result);
    for (const Bound& bound : result.bounds) EXPECT_TRUE(bound.theorems.empty());
  }
  EXPECT_TRUE(exact(run).shortfall.starts_with("The chain cannot converge"));
}

INSTANTIATE_TEST_SUITE_P(Every, Defective, testing::ValuesIn(defective_instances()),
                         [](const auto& info) {
                           return test_name(concat(info.param.arguments, " ", info.index));
                         });

TEST(Ising, AColdMagnetGetsNoBound) {
  // Its probabilities round to 1, and a threshold that overflowed would let it meet at once.
  for (const char* beta : {"5", "-5", "400"}) {
    expect_no_bound(sampled(request(concat("ising --graph torus:16x16 --beta ", beta))));
  }
}

}  // namespace
}  // namespace taumix::test
