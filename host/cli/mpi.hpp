#pragma once

#include <functional>

#include "taumix/detail/cluster.hpp"

namespace taumix::cli {

bool has_mpi();

/// Starts MPI, and returns the status that `work` does. Throws InputError in a build without MPI.
int with_mpi(const std::function<int(Cluster&)>& work);

}  // namespace taumix::cli
