// What every command makes of a request.
#pragma once

#include <optional>
#include <vector>

#include "taumix/detail/pair_set.hpp"
#include "taumix/request.hpp"

namespace taumix {

struct LoadedChain {
  Chain chain;
  ChainSummary summary;
};

/// What a chain is loaded for, so that a graph too large for that is refused before it is built.
enum class Use : u8 { Sampling, Enumeration };

/// Checks the whole request first. A ceiling is as in Parameters. Throws InputError.
LoadedChain load_chain(const Request& request, Use use = Use::Sampling,
                       std::optional<u32> ceiling = {});

/// Refuses a run on states of that length which the memory at hand cannot hold.
void require_memory_to_sample(double state_length, u32 bytes_per_site, double copies);

/// Whether the answer will be an estimate, or rest on what a chain's author declares.
bool is_unproved(const Request& request);

std::vector<double> eps_of(const Request& request);
u32 threads_of(const Request& request);
/// Rounds down into the range of a cap.
u64 to_steps(double steps);
/// The cap that the user gave, in steps.
std::optional<u64> explicit_cap(const Request& request, const ChainSummary& chain);
PairSet pairs_of(const Shard& shard, u64 pairs);

/// The chance of error that each end of an interval may have.
double alpha_of(const Request& request);

}  // namespace taumix
