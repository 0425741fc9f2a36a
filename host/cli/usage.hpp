// The pieces of help that `--help` and `list` share.
#pragma once

#include <string>

#include "taumix/chain.hpp"

namespace taumix::cli {

/// "--graph GRAPH [--fugacity L]"
std::string synopsis(const ChainType& type);

/// A line for each method.
std::string method_table(const ChainType& type);

}  // namespace taumix::cli
