#include "host/chains/starts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "host/base/numbers.hpp"
#include "host/input/lines.hpp"

namespace taumix {
namespace {

/// Also as Python and Julia print a list.
void append_values(std::string_view where, std::string_view line, State& state) {
  if (line.starts_with('[')) line.remove_prefix(1);
  if (line.ends_with(']')) line.remove_suffix(1);
  Fields fields;
  if (const std::size_t separator = line.find_first_of(",;"); separator == std::string_view::npos) {
    split_at_spaces(line, fields);
  } else {
    split_at(line[separator], line, fields);
    if (fields.back().empty()) fields.pop_back();
  }
  for (const std::string_view field : fields) {
    const auto value = to_real(field);
    if (!value || *value < 0 || *value > std::numeric_limits<u32>::max() ||
        *value != std::floor(*value)) {
      throw InputError(fmt::format("{}: values count from 0, and sets and spins are 0 or 1; not {}",
                                   where, in_quotes(field)));
    }
    state.push_back(static_cast<u32>(*value));
  }
}

State labelled_state(std::span<const std::string> labels, std::string_view option,
                     std::string_view text) {
  const auto label = std::ranges::find(labels, trimmed(text));
  if (label == labels.end()) {
    throw InputError(fmt::format("{} must be a label from the file, such as {}, not {}", option,
                                 in_quotes(labels.front()), in_quotes(text)));
  }
  return {static_cast<u32>(label - labels.begin())};
}

}  // namespace

State read_values(LineReader lines) {
  State values;
  while (const auto line = lines.next()) {
    if (line->starts_with('#')) continue;
    append_values(fmt::format("{}, line {}", lines.path(), lines.line_number()), *line, values);
  }
  return values;
}

State read_state(const StateSpace& states, std::string_view option, const std::string& text) {
  if (!states.labels.empty()) return labelled_state(states.labels, option, text);
  State state;
  if (text.starts_with('@')) {
    state = read_values(LineReader(text.substr(1)));
  } else {
    append_values(option, text, state);
  }

  if (state.size() != states.length) {
    throw InputError(fmt::format("{} needs {}, not {}", option, counted(states.length, "value"),
                                 grouped(state.size())));
  }
  if (const std::string fault = states.fault_in(state); !fault.empty()) {
    throw InputError(fmt::format("{} is not a state of this chain: {}", option, fault));
  }
  return state;
}

std::string state_name(const StateSpace& states, const State& state) {
  if (!states.labels.empty()) return states.labels[state[0]];
  return fmt::format("{}", fmt::join(state, ","));
}

std::string brief_name(const State& state) {
  constexpr std::size_t shown = 12;
  if (state.size() <= shown) return fmt::format("{}", fmt::join(state, ","));
  if (std::ranges::min(state) == std::ranges::max(state)) return fmt::format("all {}", state[0]);
  return fmt::format("{},…", fmt::join(std::span(state).first(shown), ","));
}

u32 differences(const State& x, const State& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0U, std::plus(), std::not_equal_to());
}

Starts read_starts(const StateSpace& states, const std::optional<std::string>& from,
                   const std::optional<std::string>& to) {
  Starts starts;
  if (from) starts.from = read_state(states, "--from", *from);
  if (to) starts.to = read_state(states, "--to", *to);
  if (!from) starts.from = to ? states.far_from(starts.to) : states.default_start();
  if (!to) starts.to = states.far_from(starts.from);
  return starts;
}

}  // namespace taumix
