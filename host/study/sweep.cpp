#include "host/study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"
#include "taumix/study.hpp"

namespace taumix {
namespace {

bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
}

std::string shortest(double number) { return fmt::format("{:.15g}", number + 0.0); }

/// So that 0.10 and 0.1 are one point. Whole numbers may have more digits than a double.
std::string normalized(std::string_view value) {
  if (const auto whole = to_integer(value)) return fmt::to_string(*whole);
  const auto real = to_real(value);
  return real ? fmt::to_string(*real + 0.0) : std::string(value);
}

struct Range {
  double first, last, step;
  bool multiplies;
  bool is_whole;  // both ends were written without a point

  double operator[](double i) const {
    if (multiplies) {
      const double value = first * std::pow(step, i);
      return is_whole ? std::round(value) : value;
    }
    const double value = first + i * step;
    return std::abs(value) < step * 1e-9 ? 0 : value;
  }

  /// The slack keeps an end that rounding just misses.
  double count() const {
    const double steps =
        multiplies ? std::log(last / first) / std::log(step) : (last - first) / step;
    return std::floor(steps + 1e-9) + 1;
  }
};

/// None for an item that does not begin with a number and two dots, such as a path.
std::optional<Range> parse_range(std::string_view item) {
  const std::size_t dots = item.find("..");
  const auto first = to_real(item.substr(0, dots));
  if (dots == std::string_view::npos || !first) return std::nullopt;

  Fields rest;
  split_at(':', item.substr(dots + 2), rest);
  const std::string_view step_text = rest.size() > 1 ? rest[1] : "+1";
  const bool multiplies = step_text.starts_with('x');
  const auto last = to_real(rest[0]);
  const auto step = to_real(step_text.substr(multiplies ? 1 : 0));
  if (rest.size() > 2 || !last || !step || *last < *first || *step <= (multiplies ? 1 : 0) ||
      (multiplies && *first <= 0)) {
    throw InputError(fmt::format(
        "a range of --over must ascend, as 1..9, 0.1..0.4:+0.05 and 16..1024:x2 do; not {}",
        in_quotes(item)));
  }
  return Range{*first, *last, *step, multiplies,
               to_integer(item.substr(0, dots)) && to_integer(rest[0])};
}

void add_values(std::string_view item, std::vector<std::string>& values) {
  if (item.empty()) throw InputError("--over has an empty value");
  const auto range = parse_range(item);
  const double count = range ? range->count() : 1;
  if (!(static_cast<double>(values.size()) + count <= max_study_runs)) {
    throw InputError(fmt::format("--over may have at most {} values", grouped(max_study_runs)));
  }
  if (!range) values.push_back(normalized(item));
  for (int i = 0; range && i < count; ++i) {
    std::string value = normalized(shortest((*range)[i]));
    if (i == 0 || value != values.back()) values.push_back(std::move(value));
  }
}

}  // namespace

Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  Sweep sweep{std::string(trimmed(text.substr(0, equals))), {}};
  if (equals == std::string_view::npos || !is_name(sweep.name)) {
    throw InputError(fmt::format(
        "--over must be NAME=VALUES, such as L=8,16,32 or n=16..1024:x2; not {}", in_quotes(text)));
  }
  Fields items;
  split_at(',', text.substr(equals + 1), items);
  for (const std::string_view item : items) add_values(item, sweep.values);

  for (std::set<std::string_view> seen; const std::string& value : sweep.values) {
    if (!seen.insert(value).second) {
      throw InputError(
          fmt::format("--over {} has the value {} twice", sweep.name, in_quotes(value)));
    }
  }
  return sweep;
}

void check_placeholders(const Options& options, const std::vector<Sweep>& sweeps) {
  Options filled = options;
  for (const Sweep& sweep : sweeps) {
    const Options before = std::exchange(filled, with_value(filled, sweep.name, "0"));
    if (filled == before) {
      throw InputError(fmt::format("--over {} changes nothing: no other option has {}", sweep.name,
                                   sweep.placeholder()));
    }
  }
  for (const auto& [option, text] : filled) {
    const std::size_t open = text.find('{');
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) continue;
    if (const std::string name = text.substr(open + 1, close - open - 1); is_name(name)) {
      throw InputError(
          fmt::format("{} has {{{}}}, but there is no --over {}=...", dashed(option), name, name));
    }
  }
}

Options with_value(Options options, const std::string& name, const std::string& value) {
  const std::string placeholder = Sweep{name, {}}.placeholder();
  for (auto& [option, text] : options) {
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos;
         at += value.size()) {
      text.replace(at, placeholder.size(), value);
    }
  }
  return options;
}

}  // namespace taumix
