#pragma once

#include <optional>
#include <string>

#include "taumix/chain.hpp"

namespace taumix {

/// Each start is a comma list or @file. One that is missing is chosen far from the other.
/// Throws InputError.
Starts read_starts(const Chain& chain, const std::optional<std::string>& from = {},
                   const std::optional<std::string>& to = {});

}  // namespace taumix
