#pragma once

#include <string_view>

namespace taumix {

/// How much more the process may take: the least that the machine's available memory, its control
/// group's limit and its address-space limit allow.
double bytes_at_hand();

/// Throws TooLarge if that many more bytes are not at hand. `what` is the subject of "needs".
void require_memory(double bytes, std::string_view what);

}  // namespace taumix
