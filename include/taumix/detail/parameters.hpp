#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "taumix/detail/graph.hpp"
#include "taumix/detail/transitions.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

/// A chain's options as typed, by name without dashes. A flag's text is empty.
using Options = std::map<std::string, std::string, std::less<>>;

/// Removes an option, and returns its text if it was there.
std::optional<std::string> take(Options& options, const std::string& name);
/// The same for a flag. Throws InputError if it has a value, which might mean that it is off.
bool take_flag(Options& options, const std::string& name);

struct OptionInfo {
  std::string_view name;
  std::string_view placeholder;  // for the value in help; empty for a flag
  std::string_view help;
  std::string_view fallback;  // empty if required
};

inline constexpr OptionInfo graph_option{
    "graph", "GRAPH", "a file, - for standard input, or a family like torus:16x16"};
inline constexpr OptionInfo graph_format_option{
    "graph-format", "F", "dimacs, edge-list, matrix-market, metis or graph6", "auto"};
inline constexpr OptionInfo graph_seed_option{"graph-seed", "S", "seed of a random family", "1"};

/// "-n" or "--colors".
std::string dashed(std::string_view name);

/// Reads a chain's options, and keeps their values for the result. Throws InputError.
class Parameters {
 public:
  using Value = std::variant<u64, double, bool, std::string>;
  using Values = std::map<std::string, Value, std::less<>>;

  /// A graph or a matrix that is given here takes the place of the option that names one.
  Parameters(std::span<const OptionInfo> known, Options given, std::shared_ptr<const Graph> graph,
             std::shared_ptr<const RawMatrix> matrix = {});

  /// Hears of a family's vertices before the graph is built, and may refuse it by throwing.
  std::function<void(double)> admit_vertices;
  /// Makes a small instance of the same chain: whole numbers are cut down to this where their
  /// ranges allow, and a graph to this many vertices and one more.
  std::optional<u32> ceiling;

  /// `why` explains a range that the name does not.
  u32 integer(std::string_view name, u32 least, u32 most, std::string_view why = {});
  /// Strictly between the limits.
  double real(std::string_view name, double above, double below);
  std::string choice(std::string_view name, std::initializer_list<std::string_view> allowed);
  std::string path(std::string_view name);
  bool flag(std::string_view name);
  std::shared_ptr<const Graph> graph();
  /// Returns the weight that all the graph's edges have, and makes it a parameter of the result.
  double use_common_weight();
  static constexpr std::string_view common_weight_name = "edge-weight";
  std::string graph_name() const;
  std::shared_ptr<const Graph> graph_if_read() const { return graph_; }
  /// Null unless the constructor was given one.
  const RawMatrix* given_matrix() const { return matrix_.get(); }

  const Values& values() const { return values_; }

 private:
  const OptionInfo& info_on(std::string_view name) const;
  std::string text(std::string_view name) const;

  std::span<const OptionInfo> known_;
  Options given_;
  std::shared_ptr<const Graph> graph_;
  std::shared_ptr<const RawMatrix> matrix_;
  Values values_;
};

}  // namespace taumix
