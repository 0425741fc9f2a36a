#pragma once

#include <string>

#include "taumix/cluster.hpp"

namespace taumix::cli {

/// Parses the command line, does what it says, and returns the exit status. Throws InputError.
int dispatch(int argc, char** argv, const std::string& program, Cluster* cluster);

}  // namespace taumix::cli
