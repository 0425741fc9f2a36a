// Which methods a request leaves to choose from, and where they start.
#pragma once

#include <string>
#include <vector>

#include "taumix/estimate.hpp"

namespace taumix {

/// The method asked for; else the best that takes the given starts; else every certificate; else
/// the first pair method.
std::vector<MethodInfo> wanted_methods(const Request& request);

/// Removes the methods that do not apply, and returns why.
std::string drop_inapplicable(const Chain& chain, std::vector<MethodInfo>& methods);

/// Sets the method, and with it the scope and what the plan says of the starts, which it returns.
std::optional<Starts> adopt_method(const StateSpace& states, const MethodInfo& method, Plan& plan);

u64 hash_of(const Starts& starts);

}  // namespace taumix
