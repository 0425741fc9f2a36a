#include "host/report/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/report/markup.hpp"

namespace taumix {
namespace {

std::string power_of_ten(int exponent) {
  return fmt::format(R"(10<tspan dy="-6" font-size="10">{}{}</tspan>)", exponent < 0 ? "−" : "",
                     std::abs(exponent));
}

std::string number_label(double value) {
  if (value >= 1e7) {
    const auto exponent = static_cast<int>(std::floor(std::log10(value) + 1e-9));
    return fmt::format("{:.4g}×{}", value / std::pow(10, exponent), power_of_ten(exponent));
  }
  return value >= 1000 && value == std::round(value) ? rounded(value)
                                                     : fmt::format("{:.8g}", value + 0.0);
}

}  // namespace

double Axis::place(double value) const {
  if (!(value > low)) return 0;
  return std::min(
      is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low), 1.0);
}

Axis linear_axis(std::string title, double low, double high) {
  if (!(high > low)) high = low + std::max(1.0, std::abs(low));
  constexpr int most_ticks = 7;
  const double decade = std::pow(10, std::floor(std::log10((high - low) / most_ticks)));
  double step = 10 * decade;
  for (const double multiple : {5, 2}) {
    if ((high - low) / (multiple * decade) <= most_ticks) step = multiple * decade;
  }
  Axis axis{std::move(title), low, high, false, {}};
  for (int i = 0; i <= most_ticks; ++i) {
    const double value = (std::ceil(low / step - 1e-9) + i) * step;
    if (value <= high + step * 1e-9) axis.ticks.push_back({value, number_label(value)});
  }
  return axis;
}

Axis log_axis(std::string title, double low, double high) {
  low = std::clamp(low, 1e-300, 1e299);
  high = std::clamp(high, 2.5 * low, 1e300);
  const double decades = std::log10(high) - std::log10(low);
  const int stride = 1 + static_cast<int>(decades / 10);
  Axis axis{std::move(title), low, high, true, {}};
  for (auto exponent = static_cast<int>(std::floor(std::log10(low))); exponent <= std::log10(high);
       ++exponent) {
    for (int digit = 1; digit <= (decades < 8 ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10, exponent);
      if (value < low || value > high || exponent % stride != 0) continue;
      std::string label = digit == 1 ? power_of_ten(exponent) : "";
      if (decades < 2.2 && (digit <= 2 || digit == 5)) label = number_label(value);
      axis.ticks.push_back({value, std::move(label)});
    }
  }
  return axis;
}

Axis named_axis(std::string title, const std::vector<std::string>& names) {
  constexpr std::size_t characters = 72;  // across the figure
  const std::size_t room = std::max<std::size_t>(characters / names.size(), 3);
  Axis axis{std::move(title), -0.5, static_cast<double>(names.size()) - 0.5, false, {}};
  for (const std::string& name : names) {
    const std::string shown = name.size() > room ? "…" + name.substr(name.size() - room + 1) : name;
    axis.ticks.push_back({static_cast<double>(axis.ticks.size()), escaped(shown)});
  }
  return axis;
}

}  // namespace taumix
