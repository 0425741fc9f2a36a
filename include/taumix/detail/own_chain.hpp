// What model.hpp needs that depends on no type of the user's.
#pragma once

#include <functional>
#include <string>

#include "taumix/detail/chain.hpp"

namespace taumix {

/// Describes a chain whose states are those that `one_copy` reaches from the two starts. Throws
/// InputError if these are no states.
Chain outline_own_chain(std::string_view name, const Parameters& parameters, Starts starts,
                        u32 cell_bytes, std::function<bool(const State&)> is_state,
                        std::function<Program(Memory&)> one_copy);

/// Throws InputError for a rule that would leave its cells, or a method that is over at once.
void vet(std::string_view name, Program program, const Starts& starts, bool updates_cell_a);

}  // namespace taumix
