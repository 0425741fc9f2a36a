#pragma once

#include <optional>

#include "taumix/estimate.hpp"

namespace taumix {

/// The back end that a request gets, and its device. Throws InputError if it cannot have it.
Performance choose_backend(const Request& request, const Observer& observer);

/// Passes a job's tallies on to the observer.
Listener progress_of(Stage stage, u64 pairs, double expected_steps, const Observer& observer);

/// Runs the pairs of `result.request` under `method` and `cap`, on the back end in
/// `result.performance`. Fills in the sample, the input's hash and the time taken.
void take_sample(const Chain& chain, const MethodInfo& method, u64 cap, double expected_steps,
                 const Observer& observer, Result& result);

}  // namespace taumix
