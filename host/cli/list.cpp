#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/mpi.hpp"
#include "host/cli/usage.hpp"
#include "host/output/names.hpp"
#include "host/output/numbers.hpp"
#include "taumix/chain.hpp"
#include "taumix/execution.hpp"

namespace taumix::cli {
namespace {

std::string cpu_description() {
  return fmt::format("{}, {}", counted(allowed_threads(), "thread"), simd_target());
}

std::string list_text() {
  std::string text = "Chains and their methods. Only a certificate bounds the mixing time.\n";
  for (const ChainType& type : chain_types()) {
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

std::string list_json() {
  nlohmann::ordered_json list;
  for (const ChainType& type : chain_types()) {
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

}  // namespace

int list(const Arguments& arguments) {
  print(arguments.outputs.contains("json") ? list_json() : list_text());
  return status::answered;
}

}  // namespace taumix::cli
