// Numbers as people read them.
#pragma once

#include <string>
#include <string_view>

#include "taumix/detail/fit.hpp"
#include "taumix/request.hpp"

namespace taumix {

/// "15,971"
std::string grouped(u64 number);

/// "0.42", "12.7" or "1,604": three significant digits at least.
std::string rounded(double number);

/// "1.002 ± 0.011": the error to two digits, and the value to as many places.
std::string with_error(const Measured& measured);

/// "1 vertex" or "1,024 vertices".
std::string counted(u64 number, std::string_view singular, std::string_view plural = {});

/// "1,604 steps (12.8 sweeps)"
std::string steps_and_sweeps(u64 steps, const ChainSummary& chain);

/// "4 ms", "0.9 s", "12 min" or "3.5 h".
std::string duration(double seconds);

}  // namespace taumix
