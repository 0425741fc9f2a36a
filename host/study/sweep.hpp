// The variables of a study.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "taumix/detail/parameters.hpp"

namespace taumix {

struct Sweep {
  std::string name;
  std::vector<std::string> values;  // numbers in their shortest form

  std::string placeholder() const { return '{' + name + '}'; }
};

/// From NAME=LIST, where an item is a value, A..B, A..B:+STEP or A..B:xFACTOR. Throws InputError.
Sweep parse_sweep(std::string_view text);

/// Throws InputError if a variable is not used, or a {name} is no variable.
void check_placeholders(const Options& options, const std::vector<Sweep>& sweeps);

Options with_value(Options options, const std::string& name, const std::string& value);

}  // namespace taumix
