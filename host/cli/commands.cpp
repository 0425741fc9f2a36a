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

Request to_request(const Arguments& arguments) {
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
  request.lower = given("lower").has_value();
  request.lag = integer("lag", 1, max_step_cap);
  request.meeting_states = given("meeting-states").has_value();
  request.execution.backend = parse_backend(given("backend").value_or("auto"));
  request.execution.threads = static_cast<u32>(integer("threads", 1, max_threads).value_or(0));
  return request;
}

struct Output {
  OutputFile file;
  bool is_csv;
};

/// Refuses a path that is also an input or the other output.
std::vector<Output> open_outputs(const Arguments& arguments) {
  std::vector<std::string> in_use;
  for (const auto& option : arguments.chain_options) {
    if (std::error_code ignored; std::filesystem::exists(option.second, ignored))
      in_use.push_back(option.second);
  }
  for (const auto* name : {"from", "to"}) {
    const auto start = find(arguments.options, name);
    if (start && start->starts_with('@')) in_use.push_back(start->substr(1));
  }

  std::vector<Output> outputs;
  for (const std::string_view name : {"out", "csv"}) {
    const auto path = find(arguments.options, name);
    if (!path) continue;
    outputs.push_back({OutputFile(*path), name == "csv"});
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
  return estimate(request, {.progress = [&](const Progress& progress) { bar.update(progress); },
                            .notice =
                                [](const std::string& notice) {
                                  ProgressBar::erase();
                                  std::cerr << "taumix: " << notice << '\n';
                                }});
}

/// Computes a result, then prints it and writes its files.
auto answer(const Arguments& arguments, const auto& compute) {
  const Request request = to_request(arguments);
  const std::vector<Output> outputs = open_outputs(arguments);
  auto result = compute(request);

  // Each destination is tried, so that one that fails does not lose the result.
  std::exception_ptr failure;
  for (const Output& output : outputs) {
    try {
      if constexpr (requires { to_csv(result); }) {
        if (output.is_csv) output.file.write(to_csv(result));
      }
      if (!output.is_csv) output.file.write(to_json(result));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  print(arguments.options.contains("json") ? to_json(result) : to_text(result));
  if (failure) std::rethrow_exception(failure);
  return result;
}

Metric parse_metric(const std::string& text) {
  for (const Metric metric : {Metric::Hamming, Metric::Moves}) {
    if (text == name_of(metric)) return metric;
  }
  throw InputError(fmt::format("--metric must be hamming or moves, not {}", in_quotes(text)));
}

}  // namespace

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Error("cannot write to standard output");
}

int run(const Arguments& arguments) {
  return answer(arguments, estimate_with_progress).shortfall.empty() ? status::answered
                                                                     : status::no_answer;
}

int exact(const Arguments& arguments) {
  return answer(arguments, taumix::exact).shortfall.empty() ? status::answered : status::no_answer;
}

int check(const Arguments& arguments) {
  const Metric metric = parse_metric(find(arguments.options, "metric").value_or("hamming"));
  const CheckResult result =
      answer(arguments, [&](const Request& request) { return taumix::check(request, metric); });
  if (!result.passed()) return status::failed;
  return result.is_disconnected() ? status::no_answer : status::answered;
}

}  // namespace taumix::cli
