#include "host/request/options.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/checks.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

TEST(OptionTable, EveryOptionOfRunComesBackAsItWasTyped) {
  const Options typed{
      {"method", "m"},       {"from", "0"},         {"to", "1"},        {"eps", "0.5,0.125"},
      {"confidence", "0.9"}, {"pairs", "7"},        {"max-steps", "8"}, {"max-sweeps", "2.5"},
      {"seed", "0"},         {"lower", ""},         {"lag", "9"},       {"meeting-states", ""},
      {"backend", "cuda"},   {"executor", "block"}, {"threads", "3"},   {"shard", "1/4"}};
  for (const OptionInfo& option : options_of(taken_by::run)) {
    const Options one{*typed.find(option.name)};
    const Request made = to_request("cycle", one);
    EXPECT_THAT(made.options, testing::IsEmpty()) << option.name;
    EXPECT_EQ(to_options(made), one);
  }
  EXPECT_EQ(options_of(taken_by::run).size(), typed.size());
}

TEST(OptionTable, TheDefaultsInTheHelpAreThoseOfARequest) {
  for (const OptionInfo& option : options_of(taken_by::run)) {
    if (option.fallback.empty()) continue;
    const Request made =
        to_request("cycle", {{std::string(option.name), std::string(option.fallback)}});
    EXPECT_EQ(eps_of(made), eps_of(Request()));
    EXPECT_EQ(to_options(made).size(), option.name == "eps" ? 1 : 0) << option.name;
  }
}

TEST(OptionTable, ACallerGetsTheMessagesThatAUserWould) {
  const auto expect_like = [](const Options& typed, const auto& change) {
    Request made = request("cycle -n 3");
    change(made);
    const std::string message = input_error_of([&] { estimate(made); });
    EXPECT_NE(message, "no error");
    EXPECT_EQ(message, input_error_of([&] { to_request("cycle", typed); }));
  };
  expect_like({{"pairs", "0"}}, [](Request& r) { r.pairs = 0; });
  expect_like({{"lag", "0"}}, [](Request& r) { r.lag = 0; });
  expect_like({{"confidence", "nan"}}, [](Request& r) { r.confidence = NAN; });
  expect_like({{"eps", "0.5,1"}}, [](Request& r) { r.eps = {0.5, 1}; });
  expect_like({{"shard", "2/2"}}, [](Request& r) { r.shard = {2, 2}; });
  expect_like({{"shard", "0/0"}}, [](Request& r) { r.shard = {0, 0}; });
  expect_like({{"threads", "5000"}}, [](Request& r) { r.execution.threads = 5000; });
}

}  // namespace
}  // namespace taumix::test
