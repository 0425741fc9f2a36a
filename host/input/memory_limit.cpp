#include "host/input/memory_limit.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "taumix/error.hpp"

namespace taumix {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();
/// Asking the system takes longer than allocating this much.
constexpr double negligible_bytes = 1e7;

/// From a line such as "MemAvailable: 123 kB".
std::optional<double> proc_bytes(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  return std::nullopt;
}

/// The lowest of the process's control groups and their ancestors, in either version.
double control_group_limit() {
  double lowest = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= part.relative_path();
      std::ifstream file(folder / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double limit = 0; file >> limit) lowest = std::min(lowest, limit);
    }
  }
  return lowest;
}

double address_space_limit() {
  rlimit limit{};
  const bool is_set = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_set ? static_cast<double>(limit.rlim_cur) : unlimited;
}

}  // namespace

double bytes_at_hand() {
  const auto held = [](const char* key) {
    return proc_bytes("/proc/self/status", key).value_or(0);
  };
  return std::min({proc_bytes("/proc/meminfo", "MemAvailable:").value_or(unlimited),
                   control_group_limit() - held("VmRSS:"),
                   address_space_limit() - held("VmSize:")});
}

void require_memory(double bytes, std::string_view what) {
  if (bytes < negligible_bytes) return;
  if (const double at_hand = bytes_at_hand(); bytes > at_hand) {
    throw TooLarge(fmt::format("{} needs {:.2f} GB of memory, but only {:.2f} GB is at hand", what,
                               bytes / 1e9, std::max(at_hand, 0.0) / 1e9));
  }
}

}  // namespace taumix
