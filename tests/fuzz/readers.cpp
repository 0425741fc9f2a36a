// A libFuzzer target for the reader that TAUMIX_READER names: graph, matrix or state. Any text must
// give a sound result or an InputError of one line.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "host/chains/starts.hpp"
#include "host/input/graph_sources.hpp"
#include "host/input/matrix_sources.hpp"

namespace taumix {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void allow_refusal(const auto& read) {
  try {
    read();
  } catch (const InputError& error) {
    require(!std::string_view(error.what()).contains('\n'));
  }
}

/// A few bytes may declare up to 10^8 isolated vertices, which is valid but takes seconds.
bool may_declare_a_huge_graph(std::string_view text) {
  for (const char* end = text.begin(); end != text.end();) {
    const char* begin = std::find_if(end, text.end(), is_digit);
    end = std::find_if_not(begin, text.end(), is_digit);
    const u64 number = to_integer({begin, end}).value_or(0);
    if (number > 20'000 && number <= max_vertices) return true;
  }
  return false;
}

void check(const Graph& graph) {
  require(graph.origin().labels.empty() || graph.origin().labels.size() == graph.vertex_count());
  for (u32 u = 0; u < graph.vertex_count(); ++u) {
    for (const u32 v : graph.neighbors(u))
      require(u != v && std::ranges::binary_search(graph.neighbors(v), u));
  }
}

void check(const CheckedMatrix& matrix) {
  const u32 states = matrix.transitions.size();
  require(states > 0 && (matrix.labels.empty() || matrix.labels.size() == states));
  for (u32 x = 0; x < states; ++x) {
    double sum = 0;
    for (const auto [y, probability] : matrix.transitions.row(x)) {
      require(y < states && probability > 0);
      sum += probability;
    }
    require(std::abs(sum - 1) < 1e-9);
  }
}

void fuzz(std::string_view reader, const LineReader& lines) {
  if (reader == "graph") {
    if (may_declare_a_huge_graph(lines.text())) return;
    for (const char* format : {"auto", "edge-list", "metis", "graph6"}) {
      allow_refusal([&] { check(read_graph(lines, format)); });
    }
  } else if (reader == "matrix") {
    for (const MatrixLayout layout : {MatrixLayout{}, {.normalize = true, .transpose = true}}) {
      allow_refusal([&] { check(check_matrix_source(read_matrix(lines), layout)); });
    }
  } else {
    require(reader == "state");
    allow_refusal([&] { require(read_values(lines).size() <= lines.text().size()); });
  }
}

}  // namespace
}  // namespace taumix

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const reader = std::getenv("TAUMIX_READER");
  taumix::fuzz(reader != nullptr ? reader : "graph", taumix::LineReader("input", {data, size}));
  return 0;
}
