#pragma once

#include <optional>
#include <string>

#include "taumix/detail/chain.hpp"

namespace taumix {

class LineReader;

/// The whole numbers in a file, across its lines. Throws InputError.
State read_values(LineReader lines);

/// From a label, a comma list or @file. Throws InputError, naming `option`.
State read_state(const StateSpace& states, std::string_view option, const std::string& text);

/// As `read_state` takes it.
std::string state_name(const StateSpace& states, const State& state);

/// A list of values, shortened to fit in a line.
std::string brief_name(const State& state);

/// Counts the places in which two states differ.
u32 differences(const State& x, const State& y);

/// A start that is missing is chosen far from the other.
Starts read_starts(const StateSpace& states, const std::optional<std::string>& from = {},
                   const std::optional<std::string>& to = {});

}  // namespace taumix
