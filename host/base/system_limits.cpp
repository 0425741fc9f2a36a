#include "host/base/system_limits.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "host/base/text.hpp"
#include "taumix/detail/execution.hpp"

namespace taumix {
namespace {

namespace fs = std::filesystem;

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

/// The least that `read` finds in the folders of the process's control groups and their ancestors.
/// It is told whether a folder is of version 2, which has one hierarchy for all controllers.
double least_in_control_groups(const fs::path& root, std::string_view controller,
                               const auto& read) {
  double least = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  Fields fields;
  Fields controllers;
  for (std::string line; std::getline(groups, line);) {
    split_at(':', line, fields);
    if (fields.size() != 3) continue;
    split_at(',', fields[1], controllers);
    const bool unified = fields[1].empty();
    if (!unified && !std::ranges::contains(controllers, controller)) continue;
    fs::path folder = root / "sys/fs/cgroup" / (unified ? "" : controller);
    for (const auto& part : fs::path(fields[2])) {
      folder /= part.relative_path();
      least = std::min(least, read(folder, unified));
    }
  }
  return least;
}

double control_group_limit() {
  return least_in_control_groups("/", "memory", [](const fs::path& folder, bool unified) {
    std::ifstream file(folder / (unified ? "memory.max" : "memory.limit_in_bytes"));
    double limit = 0;
    return file >> limit ? limit : unlimited;
  });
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

double cpu_quota(const fs::path& root) {
  return least_in_control_groups(root, "cpu", [](const fs::path& folder, bool unified) {
    double quota = 0;
    double period = 0;
    if (unified) {
      std::ifstream(folder / "cpu.max") >> quota >> period;
    } else {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : unlimited;
  });
}

u32 allowed_threads() {
  static const double quota = std::ceil(cpu_quota());
  return static_cast<u32>(std::min<double>(omp_get_max_threads(), quota));
}

void require_memory(double bytes, std::string_view what) {
  if (bytes < negligible_bytes) return;
  if (const double at_hand = bytes_at_hand(); bytes > at_hand) {
    throw TooLarge(fmt::format("{} needs {:.2f} GB of memory, but only {:.2f} GB is at hand", what,
                               bytes / 1e9, std::max(at_hand, 0.0) / 1e9));
  }
}

}  // namespace taumix
