#include <fmt/format.h>

#include <iostream>
#include <limits>
#include <vector>

#include "host/cli/commands.hpp"
#include "host/cli/output_file.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/input/text.hpp"
#include "host/output/names.hpp"
#include "taumix/estimate.hpp"
#include "taumix/output.hpp"

namespace taumix::cli {
namespace {

std::optional<std::string> find(const Options& options, std::string_view name) {
  const auto given = options.find(name);
  return given == options.end() ? std::nullopt : std::optional(given->second);
}

std::optional<Backend> parse_backend(const std::string& text) {
  for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
    if (text == name_of(backend)) return backend;
  }
  if (text == "auto") return std::nullopt;
  throw InputError(fmt::format("--backend must be auto, cpu or cuda, not {}", in_quotes(text)));
}

Request to_request(const RunArguments& arguments) {
  const auto given = [&](std::string_view name) { return find(arguments.options, name); };
  const auto integer = [&](std::string_view name, u64 least, u64 most) -> std::optional<u64> {
    const auto text = given(name);
    return text ? std::optional(parse_integer(dashed(name), *text, least, most)) : std::nullopt;
  };
  const auto positive = [&](std::string_view name, double below) -> std::optional<double> {
    const auto text = given(name);
    return text ? std::optional(parse_real(dashed(name), *text, 0, below)) : std::nullopt;
  };

  Request request;
  request.chain = arguments.chain;
  request.options = arguments.chain_options;
  request.method = given("method").value_or("");
  request.from = given("from");
  request.to = given("to");
  if (const auto list = given("eps")) {
    Fields fields;
    split_at(',', *list, fields);
    for (const auto field : fields) request.eps.push_back(parse_real("--eps", field, 0, 1));
  }
  request.confidence = positive("confidence", 1).value_or(request.confidence);
  request.pairs = integer("pairs", 1, max_pairs).value_or(request.pairs);
  request.max_steps = integer("max-steps", 1, max_step_cap);
  request.max_sweeps = positive("max-sweeps", static_cast<double>(max_step_cap));
  request.seed = integer("seed", 0, std::numeric_limits<u64>::max()).value_or(request.seed);
  request.execution.backend = parse_backend(given("backend").value_or("auto"));
  request.execution.threads = static_cast<u32>(integer("threads", 1, max_threads).value_or(0));
  return request;
}

struct Output {
  OutputFile file;
  std::string (*format)(const Result&);
};

/// Refuses a path that is also an input or the other output.
std::vector<Output> open_outputs(const RunArguments& arguments) {
  std::vector<std::string> in_use;
  if (const auto graph = find(arguments.chain_options, graph_option.name)) in_use.push_back(*graph);
  for (const auto* name : {"from", "to"}) {
    const auto start = find(arguments.options, name);
    if (start && start->starts_with('@')) in_use.push_back(start->substr(1));
  }

  std::vector<Output> outputs;
  for (const auto& [name, format] : {std::pair{"out", &to_json}, std::pair{"csv", &to_csv}}) {
    const auto path = find(arguments.options, name);
    if (!path) continue;
    outputs.push_back({OutputFile(*path), format});
    for (const std::string& other : in_use) {
      if (outputs.back().file.replaces(other)) {
        throw InputError(
            fmt::format("{} would replace {}, which this run also uses", dashed(name), other));
      }
    }
    in_use.push_back(*path);
  }
  return outputs;
}

Result estimate_with_progress(const Request& request) {
  ProgressBar bar;
  return estimate(
      request,
      {.progress = [&](const Progress& progress) { bar.update(progress); },
       .notice = [](const std::string& notice) { std::cerr << "taumix: " << notice << '\n'; }});
}

}  // namespace

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Error("cannot write to standard output");
}

int run(const RunArguments& arguments) {
  const Request request = to_request(arguments);
  const std::vector<Output> outputs = open_outputs(arguments);
  const Result result = estimate_with_progress(request);

  // Each destination is tried, so that one that fails does not lose the result.
  std::exception_ptr failure;
  for (const auto& [file, format] : outputs) {
    try {
      file.write(format(result));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  print(arguments.options.contains("json") ? to_json(result) : to_text(result));
  if (failure) std::rethrow_exception(failure);
  return result.shortfall.empty() ? status::answered : status::no_answer;
}

}  // namespace taumix::cli
