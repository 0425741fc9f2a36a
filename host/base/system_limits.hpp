// What the system allows this process.
#pragma once

#include <filesystem>
#include <string_view>

namespace taumix {

/// How much more the process may take: the least that the machine's available memory, its control
/// group's limit and its address-space limit allow.
double bytes_at_hand();

/// Throws TooLarge if that many more bytes are not at hand. `what` is the subject of "needs".
void require_memory(double bytes, std::string_view what);

/// How many cores' time the process's control groups allow it, which may be infinite.
double cpu_quota(const std::filesystem::path& root = "/");

}  // namespace taumix
