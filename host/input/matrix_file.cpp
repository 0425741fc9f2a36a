// Picks a matrix file's reader, and reads the two formats that list entries: Matrix Market and
// PRISM.
#include <fmt/format.h>

#include <filesystem>

#include "host/input/matrix_market.hpp"
#include "host/input/matrix_sources.hpp"

namespace taumix {
namespace {

MatrixSource sized_source(const LineReader& lines, u64 states, u64 entries) {
  try {
    check_matrix_size(states, entries);
  } catch (const InputError& error) {
    throw lines.error(error.what());
  }
  MatrixSource source;
  source.name = lines.path();
  source.matrix.rows = source.matrix.columns = states;
  return source;
}

void add_or_refuse(MatrixSource& source, const LineReader& lines, u32 row, u32 column,
                   std::string_view text) {
  if (!source.add(row, column, text))
    throw lines.error(fmt::format("{} is not a probability", in_quotes(text)));
}

MatrixSource read_matrix_market(LineReader lines) {
  MatrixMarketReader reader(lines);
  MatrixSource source = sized_source(lines, reader.size(), reader.declared_entries());
  std::optional<bool> is_lower;
  while (const auto entry = reader.next()) {
    add_or_refuse(source, lines, entry->row, entry->column, entry->value);
    if (!reader.is_symmetric() || entry->row == entry->column) continue;
    if (!is_lower) is_lower = entry->row > entry->column;
    if (*is_lower != (entry->row > entry->column))
      throw lines.error("a symmetric matrix must list one triangle only");
    add_or_refuse(source, lines, entry->column, entry->row, entry->value);
  }
  return source;
}

constexpr std::string_view prism_banner = "# Transitions (";

/// Without its extension or banner: two counts, and then a transition from state 0.
bool is_prism(LineReader lines) {
  if (folded(std::filesystem::path(lines.path()).extension().string()) == "tra") return true;
  const std::string_view first = lines.next().value_or("");
  if (first.starts_with(prism_banner)) return true;
  Fields counts;
  Fields transition;
  split_at_spaces(first, counts);
  split_at_spaces(lines.next().value_or(""), transition);
  return counts.size() == 2 && to_integer(counts[0]) > 0 && to_integer(counts[1]) > 0 &&
         transition.size() > 2 && transition[0] == "0";
}

/// "STATES TRANSITIONS", then "FROM TO PROBABILITY [ACTION]" with states from 0.
MatrixSource read_prism(LineReader lines) {
  const std::string_view banner = LineReader(lines).next().value_or("");
  if (banner.starts_with(prism_banner) && !banner.ends_with("(DTMC)")) {
    throw lines.file_error(fmt::format(
        "{} is not a DTMC; taumix needs probabilities, not a CTMC's rates or an MDP's choices",
        in_quotes(banner)));
  }
  FieldReader reader(lines);
  const Fields& counts = reader.next();
  const auto states = counts.size() == 2 ? to_integer(counts[0]) : std::nullopt;
  const auto declared = counts.size() == 2 ? to_integer(counts[1]) : std::nullopt;
  if (!states || !declared) {
    throw lines.error(
        "expected the numbers of states and transitions of a PRISM DTMC; an MDP has three numbers");
  }
  MatrixSource source = sized_source(lines, *states, *declared);
  source.counts_from_zero = true;
  u64 listed = 0;
  for (const Fields* fields = &reader.next(); !fields->empty(); fields = &reader.next(), ++listed) {
    if (fields->size() < 3 || fields->size() > 4)
      throw lines.error("expected two states, a probability and perhaps an action");
    const u32 from = read_index(lines, "state", (*fields)[0], 0, *states);
    add_or_refuse(source, lines, from, read_index(lines, "state", (*fields)[1], 0, *states),
                  (*fields)[2]);
  }
  if (listed != *declared) {
    throw lines.file_error(
        fmt::format("the header declares {} transitions but {} follow", *declared, listed));
  }
  return source;
}

}  // namespace

bool MatrixSource::add(u32 row, u32 column, std::string_view text) {
  const auto entry = to_entry(text);
  if (!entry || entry->value < 0) return false;
  if (entry->value > 0 || entry->rounding > 0) {
    matrix.cells.push_back({row, column, entry->value});
    rounding.push_back(static_cast<float>(entry->rounding));
  }
  return true;
}

MatrixSource read_matrix(LineReader lines) {
  if (is_matrix_market(lines)) return read_matrix_market(std::move(lines));
  return is_prism(lines) ? read_prism(std::move(lines)) : read_matrix_table(std::move(lines));
}

CheckedMatrix load_matrix(const std::string& path, MatrixLayout layout) {
  return check_matrix_source(read_matrix(LineReader(path)), layout);
}

}  // namespace taumix
