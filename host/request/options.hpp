// The options of a request, each in one row of a table.
#pragma once

#include <vector>

#include "taumix/request.hpp"

namespace taumix {

/// The commands that take an option, as bits. `scale` takes those of `run`.
namespace taken_by {
inline constexpr u32 run = 1, exact = 2, check = 4, report = 8;
}

std::vector<OptionInfo> options_of(u32 command);

/// Throws InputError for a field that is out of its option's range, or at odds with another.
void validate(const Request& request);

}  // namespace taumix
