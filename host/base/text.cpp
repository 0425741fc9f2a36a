#include "host/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <cmath>
#include <limits>

#include "host/base/numbers.hpp"

namespace taumix {
namespace {

/// The likelier pairs come first, for a header that has several.
constexpr auto end_names =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"source", "target"},
                                                                  {"source", "destination"},
                                                                  {"src", "dst"},
                                                                  {"src", "dest"},
                                                                  {"node1", "node2"},
                                                                  {"nodea", "nodeb"},
                                                                  {"vertex1", "vertex2"},
                                                                  {"id1", "id2"},
                                                                  {"from", "to"},
                                                                  {"origin", "destination"},
                                                                  {"origin", "dest"},
                                                                  {"tail", "head"},
                                                                  {"u", "v"},
                                                                  {"i", "j"}});

/// "FromNodeId" and "source_id" are headings like "from" and "source".
std::string heading(std::string_view field) {
  std::string word = folded(field);
  for (const std::string_view suffix : {"id", "node"}) {
    if (word.ends_with(suffix)) word.resize(word.size() - suffix.size());
  }
  return word;
}

std::optional<PrintedNumber> to_decimal(std::string_view text) {
  const auto value = to_real(text);
  if (!value) return std::nullopt;
  const std::size_t point = text.find('.');
  const std::size_t end = std::min({text.find('e'), text.find('E'), text.size()});
  if (point == std::string_view::npos && end == text.size()) return PrintedNumber{*value, 0};
  const auto decimals = static_cast<double>(point < end ? end - point - 1 : 0);
  // A number that underflows stays positive, or the chain might seem reducible.
  if (*value == 0 && text.find_first_of("123456789") < end) {
    return PrintedNumber{std::copysign(std::numeric_limits<double>::min(), text[0] == '-' ? -1 : 1),
                         0};
  }
  // Programs write a true zero as 0.0 or 0.000e+00, whatever their precision.
  if (*value == 0 && (decimals < 2 || end < text.size())) return PrintedNumber{0, 0};
  const double exponent = end < text.size() ? to_real(text.substr(end + 1)).value_or(0) : 0;
  return PrintedNumber{*value, 0.5 * std::pow(10, std::min(exponent - decimals, 0.0))};
}

}  // namespace

std::optional<PrintedNumber> to_entry(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto numerator = to_real(trimmed(text.substr(0, slash)));
    const auto denominator = to_real(trimmed(text.substr(slash + 1)));
    if (!numerator || !denominator || *denominator <= 0) return std::nullopt;
    return PrintedNumber{*numerator / *denominator, 0};
  }
  const bool per_cent = text.ends_with('%');
  std::string decimal(per_cent ? trimmed(text.substr(0, text.size() - 1)) : text);
  std::ranges::replace(decimal, ',', '.');
  const auto number = to_decimal(decimal);
  if (!number || !per_cent) return number;
  // 33% is as rounded as 0.33.
  return PrintedNumber{number->value / 100,
                       (number->rounding > 0 || number->value == 0 ? number->rounding : 0.5) / 100};
}

void split_at(char separator, std::string_view text, Fields& fields) {
  fields.clear();
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    fields.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
}

void split_at_spaces(std::string_view text, Fields& fields) {
  fields.clear();
  for (const char* end = text.begin(); end != text.end();) {
    const char* begin = std::find_if_not(end, text.end(), is_space);
    end = std::find_if(begin, text.end(), is_space);
    if (begin != end) fields.emplace_back(begin, end);
  }
}

std::optional<double> to_real(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const bool underflows =
      error == std::errc::result_out_of_range && lower_case(text).contains("e-");
  if ((error != std::errc() && !underflows) || end != text.end()) return std::nullopt;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  return lower;
}

std::string folded(std::string_view text) {
  std::string word = lower_case(text);
  std::erase_if(word, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return word;
}

bool is_column_name(std::string_view field) {
  return std::ranges::any_of(end_names, [word = heading(field)](const auto& names) {
    return word == names.first || word == names.second;
  });
}

std::optional<std::pair<std::size_t, std::size_t>> end_columns(const Fields& header) {
  for (const auto& [first, second] : end_names) {
    const auto u = std::ranges::find(header, first, heading);
    const auto v = std::ranges::find(header, second, heading);
    if (u != header.end() && v != header.end()) {
      return std::pair(std::min(u, v) - header.begin(), std::max(u, v) - header.begin());
    }
  }
  return std::nullopt;
}

bool is_missing(std::string_view field) {
  constexpr auto words =
      std::to_array<std::string_view>({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "#DIV/0!", "#N/A",
                                       "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"});
  return std::ranges::contains(words, field);
}

std::string printable(std::string_view text) {
  std::wstring letters = boost::locale::conv::utf_to_utf<wchar_t>(text.begin(), text.end());
  const auto is_harmful = [](wchar_t c) {
    return (c < 0x20 && c != '\n') || (c >= 0x7F && c < 0xA0) || (c & 0xFFFE) == 0xFFFE;
  };
  std::ranges::replace_if(letters, is_harmful, L'\uFFFD');
  return boost::locale::conv::utf_to_utf<char>(letters);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown = printable(text.substr(0, longest));
  std::ranges::replace(shown, '\n', ' ');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

InputError bad_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                       std::string_view why) {
  return InputError{fmt::format("{} must be a whole number from {} to {}{}, not {}", what,
                                grouped(least), grouped(most),
                                why.empty() ? "" : fmt::format(" ({})", why), in_quotes(text))};
}

InputError bad_real(std::string_view what, std::string_view text, double above, double below) {
  return InputError{fmt::format("{} must be a number above {:g} and below {:g}, not {}", what,
                                above, below, in_quotes(text))};
}

u64 parse_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                  std::string_view why) {
  auto value = to_integer(trimmed(text));
  const auto real = to_real(trimmed(text));
  if (!value && real && *real >= 0 && *real < 0x1p64 && *real == std::floor(*real)) {
    value = static_cast<u64>(*real);
  }
  if (!value && text.contains(',')) why = "without commas";
  if (!value || *value < least || *value > most) throw bad_integer(what, text, least, most, why);
  return *value;
}

bool parse_flag(std::string_view what, std::string_view text) {
  if (text.empty()) return true;
  throw InputError(
      fmt::format("{} is on or off (in Python, True or False), and takes no value such as {}", what,
                  in_quotes(text)));
}

double parse_real(std::string_view what, std::string_view text, double above, double below) {
  auto value = to_real(trimmed(text));
  if (!value && !text.contains(',')) {
    if (const auto fraction = to_entry(trimmed(text))) value = fraction->value;
  }
  if (!value || *value <= above || *value >= below) throw bad_real(what, text, above, below);
  return *value;
}

}  // namespace taumix
