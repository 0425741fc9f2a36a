#include "host/cli/usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/cli/mpi.hpp"

namespace taumix::cli {

namespace {

std::string_view role_of(const MethodInfo& method) {
  if (!method.is_certificate()) return "one pair";
  return method.is_declared ? "declared" : "certificate";
}

std::string cpu_description() {
  return fmt::format("{}, {}", counted(allowed_threads(), "thread"), simd_target());
}

/// "--graph GRAPH [--fugacity L]"
std::string synopsis(const ChainType& type) {
  std::vector<std::string> parts;
  for (const OptionInfo& option : type.options) {
    if (option.placeholder.empty()) {
      parts.push_back(fmt::format("[{}]", dashed(option.name)));
    } else {
      const std::string part = fmt::format("{} {}", dashed(option.name), option.placeholder);
      parts.push_back(option.fallback.empty() ? part : fmt::format("[{}]", part));
    }
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace

std::string method_table(const ChainType& type) {
  std::string table;
  for (const MethodInfo& method : type.methods) {
    table += fmt::format("  {:<18} {:<12} {}\n", method.name, role_of(method), method.summary);
  }
  return table;
}

std::string list_text(const Registry& chains) {
  std::string text = "Chains and their methods. Only a certificate bounds the mixing time.\n";
  for (const ChainType& type : chains.types()) {
    text += fmt::format("\n{} {}\n  {}\n{}", type.name, synopsis(type), type.summary,
                        method_table(type));
  }
  text += "\nGraphs: a DIMACS file, an edge list, or a family\n";
  for (const auto& [pattern, summary] : graph_families()) {
    text += fmt::format("  {:<18} {}\n", pattern, summary);
  }
  const GpuStatus gpu = gpu_status();
  return text + fmt::format("\nBack ends\n  cpu   {}\n  cuda  {}{}{}\n  mpi   {}\n",
                            cpu_description(), gpu.usable ? "" : "unavailable: ", gpu.description,
                            gpu.count > 1 ? fmt::format(", and {} more", gpu.count - 1) : "",
                            has_mpi() ? "built in" : "unavailable: taumix was built without MPI");
}

std::string list_json(const Registry& chains) {
  nlohmann::ordered_json list;
  for (const ChainType& type : chains.types()) {
    nlohmann::ordered_json chain{{"name", type.name}, {"summary", type.summary}};
    for (const OptionInfo& option : type.options) chain["options"].push_back(dashed(option.name));
    for (const MethodInfo& method : type.methods) {
      chain["methods"].push_back({{"name", method.name},
                                  {"certificate", method.is_certificate()},
                                  {"declared", method.is_declared},
                                  {"kind", name_of(method.kind)},
                                  {"summary", method.summary}});
    }
    list["chains"].push_back(chain);
  }
  for (const GraphFamily& family : graph_families()) {
    list["graph_families"].push_back(family.pattern);
  }
  const GpuStatus gpu = gpu_status();
  list["backends"] = {{{"name", "cpu"}, {"usable", true}, {"description", cpu_description()}},
                      {{"name", "cuda"}, {"usable", gpu.usable}, {"description", gpu.description}}};
  list["mpi"] = has_mpi();
  return list.dump(2) + '\n';
}

}  // namespace taumix::cli
