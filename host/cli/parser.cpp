#include "host/cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "host/cli/commands.hpp"
#include "host/cli/usage.hpp"
#include "host/input/text.hpp"
#include "taumix/output.hpp"

namespace taumix::cli {
namespace {

enum class Takes : u8 { Nothing, Chain, Files };

struct Command {
  const char* name;
  const char* summary;
  Takes takes;
  std::vector<OptionInfo> options, outputs;
  int (*perform)(const Arguments&);
};

std::vector<Command> commands() {
  const OptionInfo eps{"eps", "E[,E...]", "distances from stationarity", "0.25,0.01"};
  const OptionInfo threads{"threads", "K", "CPU threads; by default all cores allowed"};
  const std::vector<OptionInfo> run_options{
      {"method", "M", "by default the best certificate"},
      {"from", "STATE", "one start of a pair: a comma list, @file or label"},
      {"to", "STATE", "the other start"},
      eps,
      {"confidence", "C", "of each reported line", "0.99"},
      {"pairs", "N", "independent runs, such as 1e6", "10000"},
      {"max-steps", "T", "censor a run after T steps; by default the pilot decides"},
      {"max-sweeps", "S", "the same in units of n steps"},
      {"seed", "S", "of the random stream", "1"},
      {"lower", "", "also bound the mixing time from below"},
      {"lag", "L", "estimate the time to mix from one start, by a lagged coupling"},
      {"meeting-states", "", "count the states in which copies meet (matrix and graph-walk)"},
      {"backend", "B", "auto, cpu or cuda", "auto"},
      {"executor", "E", "on a GPU, a thread or a block for each pair", "auto"},
      threads,
      {"shard", "I/K", "run share I of K, from 0, for taumix merge"}};
  std::vector<OptionInfo> scale_options{
      {"over", "NAME=VALUES",
       "such as L=8,16 or n=16..1024:x2 or b=0.1..0.4:+0.05, for {NAME} in any option; a second "
       "gives a curve for each value"},
      {"graphs", "K", "random graphs for each point", "1"}};
  scale_options.insert(scale_options.end(), run_options.begin(), run_options.end());

  const OptionInfo json{"json", "", "print JSON in place of text"};
  const OptionInfo out{"out", "FILE", "also write the JSON to a file"};
  const OptionInfo csv{"csv", "FILE", "also write a table"};
  const OptionInfo plot{"plot", "FILE", "also draw an .svg figure or an .html page"};
  const OptionInfo force{"force", "", "replace a file that holds something else"};
  const std::vector<OptionInfo> run_outputs{
      json,  {"out", "FILE", "save the JSON as the work goes, and continue from it"}, csv, plot,
      force, {"mpi", "", "share the pairs among the ranks of mpirun or srun"}};

  return {{"run", "bound a mixing time, or time one pair of starts", Takes::Chain, run_options,
           run_outputs, run},
          {"scale", "the same over a range of sizes or parameters, with a growth law", Takes::Chain,
           scale_options, run_outputs, scale},
          {"exact",
           "solve a chain of up to 5,040 states",
           Takes::Chain,
           {{"from", "STATE", "the start; by default the worst"}, eps, threads},
           {json, out, csv, plot, force},
           exact},
          {"check",
           "test a method on a chain of up to 1,024 states",
           Takes::Chain,
           {{"method", "M", "the coupling or certificate to test; by default all"},
            {"metric", "D", "hamming, over all pairs; or moves, over adjacent ones", "hamming"},
            eps,
            threads},
           {json, out, force},
           check},
          {"merge",
           "join the shards of a run or a study",
           Takes::Files,
           {},
           {json, out, csv, plot, force},
           merge},
          {"report",
           "print saved results again, or draw them together",
           Takes::Files,
           {{"eps", "E[,E...]", "in place of the saved ones"}, {"confidence", "C", "likewise"}},
           {json, csv, plot, force},
           report},
          {"list", "show chains, methods, graphs and back ends", Takes::Nothing, {}, {json}, list}};
}

constexpr const char* examples = R"(Examples:
  taumix run coloring --graph torus:16x16 --colors 9
  taumix run ising --graph regular:1000,3 --beta 0.3 --eps 0.25,1e-9
  taumix run transpositions -n 52 --method identity --pairs 1e5 --json
  taumix run riffle -n 52 --lower --plot riffle.svg
  taumix scale hypercube -n {n} --over n=64..4096:x2 --out study.json --plot study.html
  taumix exact hypercube -n 8
  taumix check coloring --graph path:3 --colors 5 --method jerrum
  taumix run coloring --help
  taumix list

Exit status: 0 answered, 1 failed, 2 bad usage or input, 3 no answer for some eps.)";

/// Values stay text here, so that every one is checked, and reported on, in the same way.
void add_options(CLI::App& command, std::span<const OptionInfo> infos, const char* group,
                 Options& given, Arguments& arguments) {
  for (const OptionInfo& info : infos) {
    const std::string name(info.name);
    const std::string help = info.fallback.empty()
                                 ? std::string(info.help)
                                 : fmt::format("{} (default {})", info.help, info.fallback);
    const auto store = [&given, &arguments, name](const std::string& text) {
      if (name == "over") {
        arguments.over.push_back(text);
      } else if (!given.emplace(name, text).second) {
        throw InputError(dashed(name) + " is given twice");
      }
    };
    CLI::Option* option =
        info.placeholder.empty()
            ? command.add_flag_callback(
                  dashed(name), [store] { store(""); }, help)
            : command.add_option(dashed(name))->description(help)->take_all()->each(store);
    option->type_name(std::string(info.placeholder))->group(group);
  }
}

void fill_in(CLI::App& parser, const Command& command, Arguments& arguments) {
  const auto add_own_options = [&](CLI::App& to) {
    add_options(to, command.options, "Options", arguments.options, arguments);
    add_options(to, command.outputs, "Options", arguments.outputs, arguments);
  };
  add_own_options(parser);
  if (command.takes == Takes::Files)
    parser.add_option("FILE", arguments.files, "as --out wrote them")->type_name("");
  if (command.takes != Takes::Chain) {
    parser.footer("");
    return;
  }
  for (const ChainType& type : chain_types()) {
    CLI::App& chain = *parser.add_subcommand(std::string(type.name), std::string(type.summary));
    chain.group("Chains")->parse_complete_callback([&] { arguments.chain = type.name; });
    add_options(chain, type.options, "The chain", arguments.options, arguments);
    add_own_options(chain);
    chain.footer(fmt::format("Methods:\n{}\nExample:\n  {} run {} {}", method_table(type),
                             type.program, type.name, type.example));
  }
}

}  // namespace

bool asks_for_mpi(int argc, char** argv) {
  return std::any_of(argv, argv + argc, [](std::string_view word) {
    constexpr std::string_view with_value = "--mpi=";
    if (!word.starts_with(with_value)) return word == "--mpi";
    bool is_on = true;  // also for no value at all; the parser will refuse a bad one
    CLI::detail::lexical_cast(std::string(word.substr(with_value.size())), is_on);
    return is_on;
  });
}

int dispatch(int argc, char** argv, const std::string& program, Cluster* cluster) {
  CLI::App app("taumix: how long must a Markov chain run?", program);
  app.footer(examples)->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "taumix " + version());

  Arguments arguments;
  arguments.cluster = cluster;
  const std::vector<Command> known = commands();
  for (const Command& command : known) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    // Setting up every command for every chain would take longer than a small run.
    if (std::count(argv, argv + argc, std::string_view(command.name)) > 0)
      fill_in(parser, command, arguments);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // for help or the version
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }

  const std::vector<std::string> extras = app.remaining(true);
  const auto command =
      std::ranges::find_if(known, [&](const Command& c) { return app.got_subcommand(c.name); });
  const bool has_command = command != known.end();
  if (has_command && command->takes == Takes::Chain && arguments.chain.empty()) {
    chain_type(extras.empty() ? "" : extras.front());
  }
  if (!extras.empty()) {
    const std::string topic =
        has_command ? fmt::format(" {} {}", command->name, arguments.chain) : "";
    throw InputError(fmt::format("{} is not expected here; see {} --help",
                                 in_quotes(extras.front()), trimmed(program + topic)));
  }
  if (has_command) return command->perform(arguments);
  std::cerr << app.help();
  return status::bad_input;
}

}  // namespace taumix::cli
