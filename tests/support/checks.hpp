// Statistical assertions. Every test is seeded, so each passes or fails for good; a correct
// implementation with another random stream would fail any one check with `false_alarm` at most.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "taumix/detail/sample.hpp"

namespace taumix::test {

inline constexpr double false_alarm = 1e-6;

/// An exact two-sided binomial test.
testing::AssertionResult is_plausible_count(u64 count, u64 trials, double probability);

/// A two-sided z-test with the sample's own standard error, so its rate is only asymptotic.
testing::AssertionResult has_mean(const Sample& sample, double mean);

/// Exact one-sided binomial tests of P[T > quantile] <= eps <= P[T > quantile − 1].
testing::AssertionResult has_quantile(const Sample& sample, double eps, u64 quantile);

/// Of pairs that are numbered from 0, the censored first.
Sample sample_with(const Histogram& times, u64 censored = 0);

u64 survivors_at(const Sample& sample, u64 time);

/// The message of the InputError that `action` throws; "no error" if it throws none.
std::string input_error_of(const std::function<void()>& action);

}  // namespace taumix::test
