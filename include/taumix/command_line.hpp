#pragma once

#include <vector>

#include "taumix/detail/chain.hpp"

namespace taumix {

/// The whole of taumix's command line, with these chains too. It returns the exit status.
int run_program(int argc, char** argv, const char* name, const std::vector<ChainType>& chains = {});

}  // namespace taumix
