#include "host/request/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <utility>

#include "host/base/names.hpp"
#include "host/base/text.hpp"

namespace taumix {
namespace {

// A kind of value can `parse` its text, and `show` a value. Some can also `check` one.
struct Whole {
  u64 least, most;

  u64 parse(const std::string& name, std::string_view text) const {
    return parse_integer(name, text, least, most);
  }
  void check(const std::string& name, u64 value) const {
    if (value < least || value > most) throw bad_integer(name, show(value), least, most);
  }
  static std::string show(u64 value) { return fmt::to_string(value); }
};

struct Positive {
  double below;

  double parse(const std::string& name, std::string_view text) const {
    return parse_real(name, text, 0, below);
  }
  void check(const std::string& name, double value) const {
    if (std::isnan(value) || value <= 0 || value >= below)
      throw bad_real(name, show(value), 0, below);
  }
  static std::string show(double value) { return fmt::to_string(value); }
};

struct Fractions {
  static std::vector<double> parse(const std::string& name, std::string_view text) {
    Fields fields;
    split_at(',', text, fields);
    std::vector<double> values;
    for (const auto field : fields) values.push_back(Positive{1}.parse(name, field));
    return values;
  }
  static void check(const std::string& name, const std::vector<double>& values) {
    for (const double value : values) Positive{1}.check(name, value);
  }
  static std::string show(const std::vector<double>& values) {
    return fmt::format("{}", fmt::join(values, ","));
  }
};

struct Text {
  static std::string parse(const std::string& /*name*/, std::string text) { return text; }
  static std::string show(std::string text) { return text; }
};

struct Flag {
  static bool parse(const std::string& name, std::string_view text) {
    return parse_flag(name, text);
  }
  static std::string show(bool /*is_on*/) { return {}; }
};

template <auto First, auto Second>
struct Choice {
  static std::optional<decltype(First)> parse(const std::string& name, std::string_view text) {
    if (text == "auto") return std::nullopt;
    if (text == name_of(First) || text == name_of(Second))
      return text == name_of(First) ? First : Second;
    throw InputError(fmt::format("{} must be auto, {} or {}, not {}", name, name_of(First),
                                 name_of(Second), in_quotes(text)));
  }
  static std::string show(decltype(First) value) { return std::string(name_of(value)); }
};

struct ShardOf {
  static Shard parse(const std::string& name, std::string_view text) {
    Fields fields;
    split_at('/', text, fields);
    if (fields.size() != 2) {
      throw InputError(fmt::format("{} must be I/K, such as 0/4, not {}", name, in_quotes(text)));
    }
    const u64 count = Whole{1, max_shards}.parse("K in --shard I/K", fields[1]);
    return {static_cast<u32>(Whole{0, count - 1}.parse("I in --shard I/K", fields[0])),
            static_cast<u32>(count)};
  }
  static void check(const std::string& /*name*/, Shard shard) {
    Whole{1, max_shards}.check("K in --shard I/K", shard.count);
    Whole{0, shard.count - 1}.check("I in --shard I/K", shard.index);
  }
  static std::string show(Shard shard) { return name_of(shard); }
};

template <class T>
T value_in(const T& field) {
  return field;
}
template <class T>
T value_in(const std::optional<T>& field) {
  return field.value_or(T());
}

struct Row {
  OptionInfo info;
  u32 commands;
  std::function<void(Request&, const std::string&)> read;
  // These two pass over a field that is at its default.
  std::function<void(const Request&, Options&)> write;
  std::function<void(const Request&)> check;

  /// The field is a member of the request, or of its execution.
  template <class Owner, class Field, class Kind>
  Row(OptionInfo option, u32 takers, Field Owner::* member, Kind kind)
      : info(option), commands(takers) {
    const auto field = [member](auto& request) -> auto& {
      if constexpr (std::is_same_v<Owner, Execution>) return request.execution.*member;
      if constexpr (std::is_same_v<Owner, Request>) return request.*member;
    };
    const Field usual = Owner().*member;
    read = [=](Request& request, const std::string& text) {
      field(request) = kind.parse(dashed(option.name), text);
    };
    write = [=](const Request& request, Options& options) {
      if (field(request) != usual)
        options[std::string(option.name)] = kind.show(value_in(field(request)));
    };
    check = [=](const Request& request) {
      if constexpr (requires { &Kind::check; }) {
        if (field(request) != usual) kind.check(dashed(option.name), value_in(field(request)));
      }
    };
  }
};

/// An option has a second row where its help differs between commands.
const std::vector<Row>& table() {
  using taken_by::check, taken_by::exact, taken_by::report, taken_by::run;
  static const std::vector<Row> rows{
      {{"method", "M", "by default the best certificate"}, run, &Request::method, Text()},
      {{"method", "M", "the coupling or certificate to test; by default all"},
       check,
       &Request::method,
       Text()},
      {{"from", "STATE", "one start of a pair: a comma list, @file or label"},
       run,
       &Request::from,
       Text()},
      {{"from", "STATE", "the start; by default the worst"}, exact, &Request::from, Text()},
      {{"to", "STATE", "the other start"}, run, &Request::to, Text()},
      {{"eps", "E[,E...]", "distances from stationarity", "0.25,0.01"},
       run | exact | check,
       &Request::eps,
       Fractions()},
      {{"eps", "E[,E...]", "in place of the saved ones"}, report, &Request::eps, Fractions()},
      {{"confidence", "C", "of each reported line", "0.99"},
       run,
       &Request::confidence,
       Positive{1}},
      {{"confidence", "C", "in place of the saved one"}, report, &Request::confidence, Positive{1}},
      {{"pairs", "N", "independent runs, such as 1e6", "10000"},
       run,
       &Request::pairs,
       Whole{1, max_pairs}},
      {{"max-steps", "T", "censor a run after T steps; by default the pilot decides"},
       run,
       &Request::max_steps,
       Whole{1, max_step_cap}},
      {{"max-sweeps", "S", "the same in units of n steps"},
       run,
       &Request::max_sweeps,
       Positive{static_cast<double>(max_step_cap)}},
      {{"seed", "S", "of the random stream", "1"}, run, &Request::seed, Whole{0, ~u64{0}}},
      {{"lower", "", "also bound the mixing time from below"}, run, &Request::lower, Flag()},
      {{"lag", "L", "estimate the time to mix from one start, by a lagged coupling"},
       run,
       &Request::lag,
       Whole{1, max_step_cap}},
      {{"meeting-states", "", "count the states in which copies meet (matrix and graph-walk)"},
       run,
       &Request::meeting_states,
       Flag()},
      {{"backend", "B", "auto, cpu or cuda", "auto"},
       run,
       &Execution::backend,
       Choice<Backend::Cpu, Backend::Cuda>()},
      {{"executor", "E", "on a GPU, a thread or a block for each pair", "auto"},
       run,
       &Execution::executor,
       Choice<GpuExecutor::Thread, GpuExecutor::Block>()},
      {{"threads", "K", "CPU threads; by default all cores allowed"},
       run | exact | check,
       &Execution::threads,
       Whole{1, max_threads}},
      {{"shard", "I/K", "run share I of K, from 0, for taumix merge"},
       run,
       &Request::shard,
       ShardOf()}};
  return rows;
}

}  // namespace

std::vector<OptionInfo> options_of(u32 command) {
  std::vector<OptionInfo> options;
  for (const Row& row : table()) {
    if ((row.commands & command) != 0) options.push_back(row.info);
  }
  return options;
}

void validate(const Request& request) {
  for (const Row& row : table()) row.check(request);
  if (request.max_steps && request.max_sweeps) {
    throw InputError("give --max-steps or --max-sweeps, not both");
  }
  if (request.lag && request.to) {
    throw InputError("with --lag both copies start at --from, so there is no --to");
  }
}

Metric parse_metric(std::string_view text) {
  for (const Metric metric : {Metric::Hamming, Metric::Moves}) {
    if (text == name_of(metric)) return metric;
  }
  throw InputError(fmt::format("--metric must be hamming or moves, not {}", in_quotes(text)));
}

Request to_request(std::string chain, Options options, Registry chains) {
  Request request{.chain = std::move(chain), .chains = std::move(chains)};
  for (const Row& row : table()) {
    if (const auto text = take(options, std::string(row.info.name))) row.read(request, *text);
  }
  request.options = std::move(options);
  validate(request);
  return request;
}

Options to_options(const Request& request) {
  Options options = request.options;
  for (const Row& row : table()) row.write(request, options);
  return options;
}

}  // namespace taumix
