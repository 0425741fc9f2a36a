#include "taumix/detail/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "host/input/lines.hpp"

namespace taumix {
namespace {

bool is_on(const Options& options, std::string_view flag) {
  const auto given = options.find(flag);
  return given != options.end() && parse_flag(dashed(flag), given->second);
}

}  // namespace

std::optional<std::string> take(Options& options, const std::string& name) {
  auto node = options.extract(name);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

bool take_flag(Options& options, const std::string& name) {
  const bool was_on = is_on(options, name);
  options.erase(name);
  return was_on;
}

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name);
}

Parameters::Parameters(std::span<const OptionInfo> known, Options given,
                       std::shared_ptr<const Graph> graph, std::shared_ptr<const RawMatrix> matrix)
    : known_(known),
      given_(std::move(given)),
      graph_(std::move(graph)),
      matrix_(std::move(matrix)) {
  for (const auto& option : given_) info_on(option.first);
  if (graph_) info_on(graph_option.name);
  if (matrix_) info_on("matrix");
}

const OptionInfo& Parameters::info_on(std::string_view name) const {
  const auto option = std::ranges::find(known_, name, &OptionInfo::name);
  if (option == known_.end())
    throw InputError(fmt::format("this chain has no option {}", dashed(name)));
  return *option;
}

std::string Parameters::text(std::string_view name) const {
  if (const auto given = given_.find(name); given != given_.end()) return given->second;
  const OptionInfo& option = info_on(name);
  if (option.fallback.empty()) {
    throw InputError(
        fmt::format("{} {} is required: {}", dashed(name), option.placeholder, option.help));
  }
  return std::string(option.fallback);
}

u32 Parameters::integer(std::string_view name, u32 least, u32 most, std::string_view why) {
  const u64 value =
      ceiling
          ? std::max<u64>(
                least, std::min<u64>({parse_integer(name, text(name), 0, ~u32{0}), *ceiling, most}))
          : parse_integer(dashed(name), text(name), least, most, why);
  values_.emplace(name, value);
  return static_cast<u32>(value);
}

double Parameters::real(std::string_view name, double above, double below) {
  const double value = parse_real(dashed(name), text(name), above, below);
  values_.emplace(name, value);
  return value;
}

std::string Parameters::choice(std::string_view name,
                               std::initializer_list<std::string_view> allowed) {
  std::string value = text(name);
  if (!std::ranges::contains(allowed, value)) {
    throw InputError(fmt::format("{} must be {}, not {}", dashed(name),
                                 fmt::join(allowed.begin(), allowed.end(), " or "),
                                 in_quotes(value)));
  }
  values_.emplace(name, value);
  return value;
}

std::string Parameters::path(std::string_view name) {
  values_.emplace(name, text(name));
  return text(name);
}

bool Parameters::flag(std::string_view name) {
  const bool value = is_on(given_, name);
  values_.emplace(name, value);
  return value;
}

std::shared_ptr<const Graph> Parameters::graph() {
  if (!graph_) {
    const std::string source = text(graph_option.name);
    const u64 seed = parse_integer(dashed(graph_seed_option.name), text(graph_seed_option.name), 0,
                                   std::numeric_limits<u64>::max());
    const auto format = given_.find(graph_format_option.name);
    if (format != given_.end()) values_.emplace(format->first, format->second);
    if (admit_vertices) admit_vertices(vertices_in_family(source));
    graph_ = std::make_shared<const Graph>(load_graph(
        source, seed, format == given_.end() ? graph_format_option.fallback : format->second));
    values_.emplace(graph_option.name, source);
    values_.emplace(graph_seed_option.name, seed);
  }
  if (ceiling && graph_->vertex_count() > *ceiling + 1) {
    graph_ = std::make_shared<const Graph>(graph_->piece(*ceiling + 1));
  }
  return graph_;
}

double Parameters::use_common_weight() {
  const double weight = graph()->origin().dropped.common_weight;
  if (weight != 1) values_.emplace(common_weight_name, weight);
  return weight;
}

std::string Parameters::graph_name() const {
  const auto given = given_.find(graph_option.name);
  return given == given_.end() ? "the given graph" : source_name(given->second);
}

}  // namespace taumix
