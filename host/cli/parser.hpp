#pragma once

#include "taumix/cluster.hpp"

namespace taumix::cli {

/// Parses the command line, does what it says, and returns the exit status. Throws InputError.
int dispatch(int argc, char** argv, Cluster* cluster);

}  // namespace taumix::cli
