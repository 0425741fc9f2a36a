#include "host/input/edge_comments.hpp"

#include <algorithm>

namespace taumix {
namespace {

/// Reads a line such as "% asym positive". Only some kinds of weight rule parallel edges out.
void read_konect_banner(const Fields& words, EdgeComments& comments) {
  if (words.size() != 2 || (words[0] != "sym" && words[0] != "asym" && words[0] != "bip")) return;
  comments.is_konect = true;
  comments.is_directed = words[0] == "asym";
  comments.is_two_sided = words[0] == "bip";
  comments.is_multigraph =
      words[1] == "positive" || words[1] == "dynamic" || words[1].starts_with("multi");
}

/// Reads a line such as "# Nodes: 5 Edges: 6".
void read_snap_counts(const Fields& words, EdgeComments& comments) {
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == "Nodes:") comments.vertices = to_integer(folded(words[i + 1]));
    if (words[i] == "Edges:") comments.edges = to_integer(folded(words[i + 1]));
  }
}

}  // namespace

bool declares_direction(std::string_view comment) {
  const auto has = [letters = folded(comment)](std::string_view part) {
    return letters.contains(part);
  };
  const auto denials = {"undirected", "notdirected", "nondirected", "bidirected", "directedfalse"};
  return (has("directed") || has("digraph")) && std::ranges::none_of(denials, has);
}

EdgeComments read_edge_comments(LineReader lines) {
  EdgeComments comments;
  Fields words;
  for (u64 count = 0; const auto line = lines.next(); ++count) {
    if (!line->starts_with('#') && !line->starts_with('%')) break;
    split_at_spaces(line->substr(1), words);
    if (count == 0) read_konect_banner(words, comments);
    if (!comments.is_konect) {
      comments.is_directed |= declares_direction(*line);
      read_snap_counts(words, comments);
    } else if (count == 1 && words.size() == 3) {
      comments.edges = to_integer(words[0]);
    }
  }
  return comments;
}

}  // namespace taumix
