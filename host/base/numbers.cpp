#include "host/base/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace taumix {

std::string grouped(u64 number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string rounded(double number) {
  if (std::isinf(number)) return "countless";
  if (number < 100 || number >= 1e18) return fmt::format("{:.3g}", number);
  return grouped(static_cast<u64>(std::round(number)));
}

std::string with_error(const Measured& measured) {
  const double places = std::clamp(1 - std::floor(std::log10(measured.error)), 0.0, 15.0);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", measured.value, measured.error,
                     std::isnan(places) ? 0 : static_cast<int>(places));
}

std::string counted(u64 number, std::string_view singular, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", grouped(number), singular);
  return fmt::format("{} {}", grouped(number), plural);
}

std::string steps_and_sweeps(u64 steps, const ChainSummary& chain) {
  if (!chain.has_sweeps) return counted(steps, "step");
  const std::string sweeps = rounded(static_cast<double>(steps) / chain.size);
  return fmt::format("{} ({} sweep{})", counted(steps, "step"), sweeps, sweeps == "1" ? "" : "s");
}

std::string duration(double seconds) {
  if (seconds < 0.1) return fmt::format("{:.0f} ms", std::ceil(seconds * 1000));
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace taumix
