#pragma once

#include "taumix/detail/draws.hpp"
#include "taumix/detail/memory.hpp"
#include "taumix/rule/random_scan.hpp"

namespace taumix {

/// Builds the schedule for those draws, with its tables in that memory.
RandomScan random_scan(const Draws& draws, Memory& memory);

}  // namespace taumix
