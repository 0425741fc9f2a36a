#include <gtest/gtest.h>

#include <memory>
#include <sstream>

#include "tests/chains/reference_cases.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

Request request_for(const Instance& instance, const std::string& more_arguments = "") {
  Request made = request(instance.arguments + " " + more_arguments);
  if (instance.vertices == 0) return made;
  std::vector<Edge> edges;
  std::istringstream text(instance.edges);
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
  run.pairs = law.mean > 1000 ? 20'000 : 200'000;
  run.confidence = 1 - false_alarm;
  const Result result = estimate(run);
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
      expect_no_bound(estimate(request_for(GetParam().instance, law.arguments)));
    } else {
      expect_law(GetParam(), law);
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
    const Result result = estimate(run);
    expect_no_bound(result);
    for (const Bound& bound : result.bounds) EXPECT_TRUE(bound.theorems.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Defective, testing::ValuesIn(defective_instances()),
                         [](const auto& info) {
                           return test_name(concat(info.param.arguments, " ", info.index));
                         });

TEST(Ising, AColdMagnetGetsNoBound) {
  // Its probabilities round to 1, and a threshold that overflowed would let it meet at once.
  for (const char* beta : {"5", "-5", "400"}) {
    expect_no_bound(estimate(request(concat("ising --graph torus:16x16 --beta ", beta))));
  }
}

}  // namespace
}  // namespace taumix::test
