#include "host/input/starts.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "host/input/text.hpp"
#include "host/output/numbers.hpp"

namespace taumix {
namespace {

void append_values(std::string_view where, std::string_view line, State& state) {
  Fields fields;
  if (line.find(',') == std::string_view::npos) {
    split_at_spaces(line, fields);
  } else {
    split_at(',', line.ends_with(',') ? line.substr(0, line.size() - 1) : line, fields);
  }
  const std::string what = fmt::format("{}: each value", where);
  for (const std::string_view field : fields) {
    state.push_back(
        static_cast<u32>(parse_integer(what, field, 0, std::numeric_limits<u32>::max())));
  }
}

State read_state(const Chain& chain, std::string_view option, const std::string& text) {
  State state;
  if (text.starts_with('@')) {
    LineReader lines(text.substr(1));
    while (const auto line = lines.next()) {
      if (line->starts_with('#')) continue;
      append_values(fmt::format("{}, line {}", lines.path(), lines.line_number()), *line, state);
    }
  } else {
    append_values(option, text, state);
  }

  if (state.size() != chain.size()) {
    throw InputError(fmt::format("{} needs {}, not {}", option, counted(chain.size(), "value"),
                                 grouped(state.size())));
  }
  if (const std::string fault = chain.fault_in(state); !fault.empty()) {
    throw InputError(fmt::format("{} is not a state of this chain: {}", option, fault));
  }
  return state;
}

}  // namespace

Starts read_starts(const Chain& chain, const std::optional<std::string>& from,
                   const std::optional<std::string>& to) {
  Starts starts;
  if (from) starts.from = read_state(chain, "--from", *from);
  if (to) starts.to = read_state(chain, "--to", *to);
  if (!from) starts.from = to ? chain.far_from(starts.to) : chain.default_start();
  if (!to) starts.to = chain.far_from(starts.from);
  return starts;
}

}  // namespace taumix
