// graph6: the number of vertices, then the upper triangle by columns, six bits to a character.
#include <bit>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

constexpr std::string_view banner = ">>graph6<<";

struct Encoded {
  u64 vertices;
  std::string_view triangle;
};

u32 bits_of(char c) { return static_cast<u32>(c - '?'); }

std::optional<Encoded> decode(std::string_view line) {
  if (line.starts_with(banner)) line.remove_prefix(banner.size());
  if (!std::ranges::all_of(line, [](char c) { return c >= '?' && c <= '~'; })) return std::nullopt;
  // Each tilde announces three more characters of the count.
  const std::size_t tildes = u32{line.starts_with('~')} + u32{line.starts_with("~~")};
  const std::size_t digits = tildes == 0 ? 1 : 3 * tildes;
  if (line.size() < tildes + digits) return std::nullopt;
  u64 n = 0;
  for (const char c : line.substr(tildes, digits)) n = 64 * n + bits_of(c);
  line.remove_prefix(tildes + digits);
  if (n > max_vertices || line.size() != (n * (n - 1) / 2 + 5) / 6) return std::nullopt;
  return Encoded{n, line};
}

}  // namespace

bool is_graph6(LineReader lines) {
  const std::string_view first = lines.next().value_or("");
  return first.starts_with(banner) || (decode(first) && decode(lines.next().value_or(first)));
}

Graph read_graph6(LineReader lines) {
  const auto encoded = decode(lines.next().value_or(""));
  if (!encoded) throw lines.error("this is not a whole graph6 line");
  if (lines.next()) throw lines.error("a graph6 file must hold one graph, but this one goes on");

  const auto [vertices, triangle] = *encoded;
  u64 ones = 0;
  for (const char c : triangle) ones += std::popcount(bits_of(c));
  std::vector<Edge> edges = room_for_declared(lines, vertices, ones);
  u64 bit = 0;
  for (u32 v = 1; v < vertices; ++v) {
    for (u32 u = 0; u < v; ++u, ++bit) {
      if ((bits_of(triangle[bit / 6]) >> (5 - bit % 6) & 1) != 0) edges.push_back({u, v});
    }
  }
  return {vertices, edges};
}

}  // namespace taumix
