// A result as people and programs read it.
#pragma once

#include <string>

#include "taumix/check.hpp"
#include "taumix/estimate.hpp"
#include "taumix/exact.hpp"

namespace taumix {

inline constexpr int result_format = 1;

std::string version();

std::string to_text(const Result& result);
std::string to_json(const Result& result);
/// The survival curve and its confidence band, with a row for each step of the curve.
std::string to_csv(const Result& result);

std::string to_text(const ExactResult& result);
std::string to_json(const ExactResult& result);
std::string to_csv(const ExactResult& result);

std::string to_text(const CheckResult& result);
std::string to_json(const CheckResult& result);

/// The shell command that runs this request.
std::string to_command(const Request& request);

}  // namespace taumix
