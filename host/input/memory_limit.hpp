#pragma once

#include <string_view>

namespace taumix {

/// Throws InputError if `bytes` more than the process holds now exceed the machine's available
/// memory, its control group's limit or its address-space limit. `what` is the subject of "needs".
void require_memory(double bytes, std::string_view what);

}  // namespace taumix
