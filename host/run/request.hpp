// What every command makes of a request.
#pragma once

#include <memory>
#include <vector>

#include "taumix/request.hpp"

namespace taumix {

struct LoadedChain {
  std::unique_ptr<Chain> chain;
  ChainSummary summary;
};

/// Checks the whole request first. Throws InputError.
LoadedChain load_chain(const Request& request);

std::vector<double> eps_of(const Request& request);
u32 threads_of(const Request& request);

/// The chance of error that each end of an interval may have.
double alpha_of(const Request& request);

}  // namespace taumix
