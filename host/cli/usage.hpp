// What `--help` and `list` say of the chains, the graphs and the back ends.
#pragma once

#include <string>

#include "taumix/detail/chain.hpp"

namespace taumix::cli {

std::string list_text(const Registry& chains);
std::string list_json(const Registry& chains);

/// A line for each method.
std::string method_table(const ChainType& type);

}  // namespace taumix::cli
