#pragma once

#include <optional>
#include <string>

#include "taumix/chain.hpp"

namespace taumix {

class LineReader;

/// The whole numbers in a file, across its lines. Throws InputError.
State read_values(LineReader lines);

/// From a label, a comma list or @file. Throws InputError, naming `option`.
State read_state(const Chain& chain, std::string_view option, const std::string& text);

/// As `read_state` takes it.
std::string state_name(const Chain& chain, const State& state);

/// A list of values, shortened to fit in a line.
std::string brief_name(const State& state);

/// A start that is missing is chosen far from the other.
Starts read_starts(const Chain& chain, const std::optional<std::string>& from = {},
                   const std::optional<std::string>& to = {});

}  // namespace taumix
