#pragma once

#include <string>
#include <vector>

namespace taumix {

struct Tick {
  double value;
  std::string label;  // markup; empty for a minor tick
};

struct Axis {
  std::string title;
  double low, high;
  bool is_log;
  std::vector<Tick> ticks;

  /// From 0 at the low end to 1 at the high one. Values beyond stay at the ends.
  double place(double value) const;
};

Axis linear_axis(std::string title, double low, double high);
/// Both ends are positive.
Axis log_axis(std::string title, double low, double high);
/// The names stand at 0, 1, 2 and so on.
Axis named_axis(std::string title, const std::vector<std::string>& names);

}  // namespace taumix
