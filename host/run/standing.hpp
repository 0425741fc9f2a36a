// What an experiment has yet to do.
#pragma once

#include <string>

#include "taumix/estimate.hpp"

namespace taumix {

/// Whether the method and the cap have been settled, or found not to exist.
bool is_planned(const Record& record);

/// By the runs alone; a lower bound's tests may yet ask for longer ones.
Standing standing_of(const Record& record);

/// In words, for an experiment that is not finished.
std::string what_is_missing(const Result& result);

}  // namespace taumix
