#include "host/input/edge_layout.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>

namespace taumix {
namespace {

bool names_weights(std::string_view heading) { return folded(heading).contains("weight"); }

bool names_an_index(std::string_view heading) {
  const std::string word = folded(heading);
  return word.empty() || word == "id" || word == "index" || word == "edge" || word == "edgeid" ||
         word == "x" || word == "unnamed0";
}

bool names_a_coupling(std::string_view heading) {
  const std::string word = folded(heading);
  return word == "w" || word == "j" || word == "coupling" || word == "strength" || word == "sign";
}

/// Also as 3.0 or 3e+00, which is how NumPy saves them.
std::optional<u64> to_whole(std::string_view field) {
  const double value = to_real(field).value_or(-1);
  if (value < 0 || value >= 0x1p53 || value != std::floor(value)) return std::nullopt;
  return static_cast<u64>(value);
}

/// Finds the columns besides the ends that could change a chain.
void read_headings(const Fields& header, EdgeLayout& layout) {
  const auto column_of = [&](const auto& is_wanted) -> std::optional<std::size_t> {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (i != layout.u && i != layout.v && is_wanted(header[i])) return i;
    }
    return std::nullopt;
  };
  const auto exact =
      column_of([](std::string_view heading) { return folded(heading) == "weight"; });
  const auto named = exact ? exact : column_of(names_weights);
  const auto coupling = column_of(names_a_coupling);
  layout.weight = named.value_or(layout.weight);
  layout.weight_is_named =
      named && !coupling && (exact || std::ranges::count_if(header, names_weights) == 1);
  layout.weight_has_other_name = !named && coupling != layout.weight;
  layout.index = column_of(names_an_index);
  layout.directed =
      column_of([](std::string_view heading) { return folded(heading) == "directed"; });
}

/// Such as "V1" and "V2".
bool are_a_pair(std::string_view a, std::string_view b) {
  return a.substr(0, a.size() - 1) == b.substr(0, b.size() - 1);
}

/// Sets the columns of the ends if `first` is a header: it has their usual names, or text above
/// numbers.
bool find_header(const Fields& first, const Fields& second, EdgeLayout& layout) {
  if (const auto ends = end_columns(first)) {
    std::tie(layout.u, layout.v) = *ends;
    layout.ends_are_named = true;
    return true;
  }
  const std::size_t u = first.size() > 2 && names_an_index(first[0]) ? 1 : 0;
  const bool counts_columns = first == Fields{"", "0", "1"};  // as pandas does, for lack of names
  const auto is_above_number = [&](std::size_t i) {
    const bool is_text = !first[i].empty() && !is_number(first[i]) && !is_missing(first[i]);
    return (is_text || counts_columns) && i < second.size() && is_number(second[i]);
  };
  const bool names_a_pair =
      u + 2 < first.size() && are_a_pair(first[u], first[u + 1]) && is_above_number(u + 2);
  if (!names_a_pair && (!is_above_number(u) || !is_above_number(u + 1))) return false;
  layout.u = u;
  layout.v = u + 1;
  return true;
}

/// What is doubtful about the columns; empty if nothing is.
std::string_view doubt_about(const Fields& first, const EdgeLayout& layout) {
  if (layout.ends_are_named || first[layout.u].empty()) return {};
  const bool numeric = is_number(first[0]) && is_number(first[1]);
  if (!layout.has_header && layout.skipped_rows > 0 && !numeric) {
    return "the line above is a title or half an edge";
  }
  if (first.size() <= layout.v + 1) return {};
  const std::string_view third = first[layout.v + 1];
  const bool is_clear = layout.has_header
                            ? names_weights(third) || are_a_pair(first[layout.u], first[layout.v])
                            : numeric || is_number(third.substr(0, third.find(','))) ||
                                  third.starts_with(attributes_begin);
  if (is_clear) return {};
  return first[0].empty() && first.size() > 4
             ? "this may be an adjacency matrix, which taumix reads as Matrix Market, or else it "
               "cannot tell which columns hold the vertices"
             : "cannot tell which columns hold the vertices";
}

/// Whether the last columns are a square of numbers that is symmetric, all 0 and 1, or hollow.
bool is_adjacency_matrix(FieldReader& reader, std::size_t n) {
  std::vector<double> cells;
  for (std::size_t row = 0; row < n; ++row) {
    const Fields& fields = reader.next();
    if (fields.size() < n) return false;
    for (const std::string_view field : std::span(fields).last(n)) {
      const auto value = to_real(field);
      if (!value) return false;
      cells.push_back(*value);
    }
  }
  bool symmetric = true;
  bool hollow = true;
  for (std::size_t i = 0; i < n; ++i) {
    hollow &= cells[i * n + i] == 0;
    for (std::size_t j = 0; j < i; ++j) symmetric &= cells[i * n + j] == cells[j * n + i];
  }
  return symmetric || hollow ||
         std::ranges::all_of(cells, [](double x) { return x == 0 || x == 1; });
}

/// Whether the rows are those of the vertices in turn, each with a third vertex for its "weight".
bool is_adjacency_list(FieldReader& reader, u64 rows) {
  std::optional<u64> base;
  for (u64 row = 0; row < rows; ++row) {
    const Fields& fields = reader.next();
    if (row == 0) base = to_integer(fields[0]);
    const auto third = fields.size() > 2 ? to_integer(fields[2]) : std::nullopt;
    if (!base || !third || to_integer(fields[0]) != *base + row || *third - *base >= rows ||
        fields[2] == fields[0] || fields[2] == fields[1]) {
      return false;
    }
  }
  return true;
}

/// Whether two rows could hold the edges' first and second ends, as PyTorch Geometric's do.
bool is_edge_index(FieldReader& reader) {
  const Fields sources = reader.next();
  const Fields& targets = reader.next();
  std::set<u64> vertices;
  bool has_loop = false;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto u = to_whole(sources[i]);
    const auto v = to_whole(targets[i]);
    if (!u || !v) return false;
    vertices.insert({*u, *v});
    has_loop |= u == v;
  }
  // Two edges with their weights are likelier than three with a loop or a gap in their numbers.
  return sources.size() > 3 || (!has_loop && *vertices.rbegin() <= vertices.size());
}

bool counts_up(const Fields& row) {
  u64 next = row[0] == "0" ? 0 : 1;
  return std::ranges::all_of(row,
                             [&](std::string_view field) { return to_integer(field) == next++; });
}

/// Whether the first column counts the rows, and the next two could be the ends. A weighted path or
/// tree counts its rows too, but each of its rows leads to the next vertex, or to an earlier one.
bool has_row_numbers(FieldReader& reader, u64 rows) {
  u64 base = 0;
  std::array<std::optional<u64>, 2> first_row;
  bool leads_on = true;
  bool leads_back = true;
  bool third_varies = false;
  bool second_meets_first = false;
  for (u64 row = 0; row < rows; ++row) {
    const Fields& fields = reader.next();
    if (row == 0) base = to_whole(fields[0]).value_or(0);
    const std::array ends{to_whole(fields[1]), to_whole(fields[2])};
    if (base > 1 || to_whole(fields[0]) != base + row || !ends[0] || !ends[1] ||
        ends[0] == ends[1]) {
      return false;
    }
    if (row == 0) first_row = ends;
    leads_on &= ends[0] == base + row + 1 || row + 1 == rows;
    leads_back &= ends[0] < base + row;
    third_varies |= ends[1] != first_row[1];
    second_meets_first |= ends[0] < base + rows;
  }
  return !leads_on && !leads_back && (third_varies || (!second_meets_first && first_row[1] != 1));
}

/// Many programs write "VERTICES EDGES" or "ROWS COLUMNS ENTRIES" first.
bool reads_as_counts(const Fields& first, u64 rows, const Graph& graph) {
  const auto vertices = to_integer(first[0]);
  const bool counts_edges =
      to_integer(first[1]) == rows - 1 ||
      (first.size() == 3 && first[0] == first[1] && to_integer(first[2]) == rows - 1);
  if (!vertices || !counts_edges || rows < 2) return false;
  // The line itself may have added two vertices, each of degree 1 at most.
  const auto& labels = graph.origin().labels;
  u64 added = 0;
  for (const std::string_view end : {first[0], first[1]}) {
    const u64 v = labels.empty() ? to_integer(end).value_or(0)
                                 : std::ranges::find(labels, end) - labels.begin();
    added += u64{v < graph.vertex_count() && graph.degree(static_cast<u32>(v)) <= 1};
  }
  return graph.vertex_count() <= *vertices + added;
}

/// Without capitals, a final period, or a choice of how to encode a letter.
std::string plain_spelling(std::string name) {
  if (name.ends_with('.')) name.pop_back();
  const std::unique_ptr<u8, void (*)(void*)> plain(
      utf8proc_NFKC_Casefold(reinterpret_cast<const u8*>(name.c_str())), std::free);
  return plain ? reinterpret_cast<const char*>(plain.get()) : name;
}

/// A name that ends one edge only, and is another's but for its spelling.
void refuse_misspelt_names(const LineReader& lines, const Graph& graph) {
  std::unordered_map<std::string, u32> spellings;
  for (u32 v = 0; v < graph.origin().labels.size(); ++v) {
    const std::string_view name = graph.origin().labels[v];
    if (name.size() < 2 || to_integer(name)) continue;
    const u32 other = spellings.try_emplace(plain_spelling(std::string(name)), v).first->second;
    if (other != v && std::min(graph.degree(v), graph.degree(other)) == 1) {
      throw lines.file_error(fmt::format("{} and {} may be one vertex; {}",
                                         in_quotes(graph.origin().labels[other]), in_quotes(name),
                                         if_edge_list));
    }
  }
}

}  // namespace

EdgeLayout find_edge_layout(LineReader lines, bool certain) {
  FieldReader reader(lines, attributes_begin);
  EdgeLayout layout;
  Fields first = reader.next();
  for (; first.size() == 1 && !is_number(first[0]); ++layout.skipped_rows) first = reader.next();
  if (first.empty()) {
    throw InputError(fmt::format(
        "{} holds no edges: no line has two fields between spaces, tabs, commas or semicolons",
        lines.path()));
  }
  layout.columns = first.size();
  if (first.size() == 1) return layout;

  const LineReader at_first = lines;
  if (first[0] == "e" && first.size() > 2 && to_integer(first[1]) && !certain) {
    throw lines.error("a DIMACS edge needs a header above it, such as 'p edge 11 20'");
  }
  layout.has_header = find_header(first, reader.next(), layout);
  if (const auto doubt = doubt_about(first, layout); !doubt.empty() && !certain) {
    throw at_first.error(
        fmt::format("{}; head their columns source and target, quote names that have spaces, and "
                    "begin a title with #; {}",
                    doubt, if_edge_list));
  }
  layout.first_ends = {std::string(first[layout.u]), std::string(first[layout.v])};
  layout.skipped_rows += layout.has_header ? 1 : 0;
  layout.weight = layout.v + 1;
  if (layout.has_header) read_headings(first, layout);
  return layout;
}

void refuse_look_alikes(LineReader lines, const EdgeLayout& layout, u64 rows, const Graph& graph) {
  refuse_misspelt_names(lines, graph);
  if (layout.ends_are_named) return;
  const auto refuse_if = [&](const auto& looks_alike, std::string_view what) {
    lines.rewind();
    FieldReader reader(lines, attributes_begin);
    for (std::size_t row = 0; row < layout.skipped_rows; ++row) reader.next();
    if (looks_alike(reader)) throw lines.file_error(fmt::format("{}; {}", what, if_edge_list));
  };
  if (rows > 2 && (rows == layout.columns || rows + 1 == layout.columns)) {
    refuse_if([&](FieldReader& reader) { return is_adjacency_matrix(reader, rows); },
              "this may be an adjacency matrix, which taumix reads as Matrix Market");
  }
  if (layout.has_header) return;
  if (layout.columns > 2) {
    refuse_if(
        [&](FieldReader& reader) {
          return rows == layout.columns + 1 && counts_up(reader.next()) &&
                 is_adjacency_matrix(reader, layout.columns);
        },
        "this may be an adjacency matrix under a row of column numbers, which taumix reads as "
        "Matrix Market");
    refuse_if([&](FieldReader&) { return rows > 2 && graph.vertex_count() <= 2; },
              "this may be a table of 0 and 1, since the first two columns hold nothing else");
    refuse_if(
        [&](FieldReader& reader) {
          if (rows == 3 && layout.columns == 4 && counts_up(reader.next()))
            return is_edge_index(reader);
          return (rows == 2 || (rows == 3 && layout.columns > 4)) && is_edge_index(reader);
        },
        "each column may be an edge, with its ends in the first two rows; if so, transpose it");
    refuse_if([&](FieldReader& reader) { return has_row_numbers(reader, rows); },
              "the first column may number the rows; head the ends' columns source and target");
  }
  refuse_if([&](FieldReader& reader) { return is_adjacency_list(reader, rows); },
            "this may be an adjacency list, which taumix reads as METIS");
  refuse_if([&](FieldReader& reader) { return reads_as_counts(reader.next(), rows, graph); },
            "the first row may be the counts of vertices and edges, to be written 'p edge VERTICES "
            "EDGES'");
  // Named vertices are numbered as they appear, so that the first row's are 0 and 1.
  refuse_if(
      [&](FieldReader& /*reader*/) {
        return std::ranges::none_of(layout.first_ends, is_number) && graph.max_degree() > 1 &&
               graph.degree(0) == 1 && graph.degree(1) == 1 && graph.neighbors(0)[0] == 1;
      },
      "the first row touches no other edge and may be a header, to be written source and target");
}

}  // namespace taumix
