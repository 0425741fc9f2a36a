#pragma once

#include <string>

#include "taumix/detail/cluster.hpp"

namespace taumix::cli {

/// Looks at --mpi alone, since MPI must start before anything is reported.
bool asks_for_mpi(int argc, char** argv);

/// Parses the command line, does what it says, and returns the exit status. Throws InputError.
int dispatch(int argc, char** argv, const std::string& program, const Registry& chains,
             Cluster* cluster);

}  // namespace taumix::cli
