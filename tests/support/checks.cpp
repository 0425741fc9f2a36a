#include "tests/support/checks.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numbers>

#include "taumix/detail/error.hpp"
#include "taumix/detail/statistics.hpp"

namespace taumix::test {
namespace {

double chance_of_at_least(u64 count, u64 trials, double p) {
  if (count == 0) return 1;
  return boost::math::ibeta(static_cast<double>(count), static_cast<double>(trials - count + 1), p);
}

bool is_too_many(u64 count, u64 trials, double p) {
  return chance_of_at_least(count, trials, p) < false_alarm / 2;
}

bool is_too_few(u64 count, u64 trials, double p) {
  return is_too_many(trials - count, trials, 1 - p);
}

}  // namespace

testing::AssertionResult is_plausible_count(u64 count, u64 trials, double probability) {
  return testing::AssertionResult(!is_too_many(count, trials, probability) &&
                                  !is_too_few(count, trials, probability))
         << count << " of " << trials << ", against a probability of " << probability;
}

testing::AssertionResult has_mean(const Sample& sample, double mean) {
  const Summary summary = summarize(sample);
  if (!summary.mean || !summary.standard_error) {
    return testing::AssertionFailure() << sample.censored() << " runs were censored";
  }
  const double error = std::abs(*summary.mean - mean);
  return testing::AssertionResult(error == 0 || std::erfc(error / *summary.standard_error /
                                                          std::numbers::sqrt2) >= false_alarm)
         << "mean " << *summary.mean << " ± " << *summary.standard_error << ", against " << mean;
}

testing::AssertionResult has_quantile(const Sample& sample, double eps, u64 quantile) {
  const u64 after = survivors_at(sample, quantile);
  const u64 before = survivors_at(sample, quantile - 1);
  return testing::AssertionResult(!is_too_many(after, sample.pairs(), eps) &&
                                  !is_too_few(before, sample.pairs(), eps))
         << "of " << sample.pairs() << " pairs, " << before << " reach time " << quantile << " and "
         << after << " survive it, against ε = " << eps;
}

Sample sample_with(const Histogram& times, u64 censored) {
  u64 pairs = censored;
  for (const Bin& bin : times) pairs += bin.count;
  return {{0, pairs}, PairSet(0, censored), times};
}

u64 survivors_at(const Sample& sample, u64 time) {
  u64 survivors = sample.pairs();
  for (const SurvivalPoint& point : sample.curve()) {
    if (point.time <= time) survivors = point.survivors;
  }
  return survivors;
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace taumix::test
