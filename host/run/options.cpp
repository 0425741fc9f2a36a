// A request as the text of its options, which the command line, studies, files and ranks all use.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <utility>

#include "host/input/text.hpp"
#include "host/output/names.hpp"
#include "taumix/request.hpp"

namespace taumix {
namespace {

template <class Enum>
std::optional<Enum> parse_choice(std::string_view option, const std::string& text, Enum first,
                                 Enum second) {
  if (text == "auto") return std::nullopt;
  if (text == name_of(first) || text == name_of(second))
    return text == name_of(first) ? first : second;
  throw InputError(fmt::format("{} must be auto, {} or {}, not {}", option, name_of(first),
                               name_of(second), in_quotes(text)));
}

Shard parse_shard(const std::string& text) {
  Fields fields;
  split_at('/', text, fields);
  if (fields.size() != 2) {
    throw InputError(fmt::format("--shard must be I/K, such as 0/4, not {}", in_quotes(text)));
  }
  const u64 count = parse_integer("K in --shard I/K", fields[1], 1, max_shards);
  return {static_cast<u32>(parse_integer("I in --shard I/K", fields[0], 0, count - 1)),
          static_cast<u32>(count)};
}

}  // namespace

Metric parse_metric(std::string_view text) {
  for (const Metric metric : {Metric::Hamming, Metric::Moves}) {
    if (text == name_of(metric)) return metric;
  }
  throw InputError(fmt::format("--metric must be hamming or moves, not {}", in_quotes(text)));
}

Request to_request(std::string chain, Options options) {
  const auto take = [&](const char* name) { return taumix::take(options, name); };
  const auto integer = [&](const char* name, u64 least, u64 most) -> std::optional<u64> {
    const auto text = take(name);
    return text ? std::optional(parse_integer(dashed(name), *text, least, most)) : std::nullopt;
  };
  const auto positive = [&](const char* name, double below) -> std::optional<double> {
    const auto text = take(name);
    return text ? std::optional(parse_real(dashed(name), *text, 0, below)) : std::nullopt;
  };

  Request request;
  request.chain = std::move(chain);
  request.method = take("method").value_or("");
  request.from = take("from");
  request.to = take("to");
  if (const auto list = take("eps")) {
    Fields fields;
    split_at(',', *list, fields);
    for (const auto field : fields) request.eps.push_back(parse_real("--eps", field, 0, 1));
  }
  request.confidence = positive("confidence", 1).value_or(request.confidence);
  request.pairs = integer("pairs", 1, max_pairs).value_or(request.pairs);
  request.max_steps = integer("max-steps", 1, max_step_cap);
  request.max_sweeps = positive("max-sweeps", static_cast<double>(max_step_cap));
  request.seed = integer("seed", 0, std::numeric_limits<u64>::max()).value_or(request.seed);
  request.lower = take_flag(options, "lower");
  request.lag = integer("lag", 1, max_step_cap);
  request.meeting_states = take_flag(options, "meeting-states");
  request.shard = parse_shard(take("shard").value_or("0/1"));
  request.execution.backend =
      parse_choice("--backend", take("backend").value_or("auto"), Backend::Cpu, Backend::Cuda);
  request.execution.executor = parse_choice("--executor", take("executor").value_or("auto"),
                                            GpuExecutor::Thread, GpuExecutor::Block);
  request.execution.threads = static_cast<u32>(integer("threads", 1, max_threads).value_or(0));
  request.options = std::move(options);

  if (request.max_steps && request.max_sweeps) {
    throw InputError("give --max-steps or --max-sweeps, not both");
  }
  if (request.lag && request.to) {
    throw InputError("with --lag both copies start at --from, so there is no --to");
  }
  return request;
}

Options to_options(const Request& request) {
  Options options = request.options;
  const auto add = [&](const char* name, const auto& value) {
    options[name] = fmt::format("{}", value);
  };
  const Request defaults;
  if (!request.method.empty()) add("method", request.method);
  if (request.from) add("from", *request.from);
  if (request.to) add("to", *request.to);
  if (!request.eps.empty()) add("eps", fmt::format("{}", fmt::join(request.eps, ",")));
  if (request.confidence != defaults.confidence) add("confidence", request.confidence);
  if (request.pairs != defaults.pairs) add("pairs", request.pairs);
  if (request.max_steps) add("max-steps", *request.max_steps);
  if (request.max_sweeps) add("max-sweeps", *request.max_sweeps);
  if (request.seed != defaults.seed) add("seed", request.seed);
  if (request.lower) add("lower", "");
  if (request.lag) add("lag", *request.lag);
  if (request.meeting_states) add("meeting-states", "");
  if (request.shard != defaults.shard) add("shard", name_of(request.shard));
  if (request.execution.backend) add("backend", name_of(*request.execution.backend));
  if (request.execution.executor) add("executor", name_of(*request.execution.executor));
  if (request.execution.threads != 0) add("threads", request.execution.threads);
  return options;
}

}  // namespace taumix
