// What is known of a chain without sampling it: its theorems, and its exact mixing times.
#pragma once

#include "taumix/estimate.hpp"

namespace taumix {

/// The best comes first.
std::vector<ProvedBound> proved_bounds(const Chain& chain, double eps);
/// Does nothing where that would not be cheap.
void add_exact_times(const Chain& chain, const std::optional<Starts>& starts, Record& record);
void report_false_theorems(const Record& record, const Observer& observer);

}  // namespace taumix
