// Parses the command line, and turns errors and signals into exit statuses.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <new>

#include "host/cli/commands.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cli/usage.hpp"
#include "host/input/text.hpp"
#include "taumix/output.hpp"

namespace taumix::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  std::vector<OptionInfo> options;
  int (*perform)(const Arguments&);
};

/// Those that take a chain.
std::vector<Command> commands() {
  const OptionInfo eps{"eps", "E[,E...]", "distances from stationarity", "0.25,0.01"};
  const OptionInfo threads{"threads", "K", "CPU threads; by default all cores allowed"};
  const OptionInfo json{"json", "", "print JSON in place of text"};
  const OptionInfo out{"out", "FILE", "also write the JSON to a file"};
  const OptionInfo csv{"csv", "FILE", "also write the curve to a file"};
  return {{"run",
           "bound a mixing time, or time one pair of starts",
           {{"method", "M", "by default the best certificate"},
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
            threads,
            json,
            out,
            csv},
           run},
          {"exact",
           "solve a chain of up to 5,040 states",
           {{"from", "STATE", "the start; by default the worst"}, eps, threads, json, out, csv},
           exact},
          {"check",
           "test a method on a chain of up to 1,024 states",
           {{"method", "M", "the coupling or certificate to test"},
            {"metric", "D", "hamming, over all pairs; or moves, over adjacent ones", "hamming"},
            eps,
            threads,
            json,
            out},
           check}};
}

constexpr const char* examples = R"(Examples:
  taumix run coloring --graph torus:16x16 --colors 9
  taumix run ising --graph regular:1000,3 --beta 0.3 --eps 0.25,1e-9
  taumix run transpositions -n 52 --method identity --pairs 1e5 --json
  taumix run riffle -n 52 --lower
  taumix exact hypercube -n 8
  taumix check coloring --graph path:3 --colors 5 --method jerrum
  taumix run coloring --help
  taumix list

Exit status: 0 answered, 1 failed, 2 bad usage or input, 3 no answer for some eps.)";

/// Values stay text here, so that every one is checked, and reported on, in the same way.
void add_options(CLI::App& command, std::span<const OptionInfo> infos, const char* group,
                 Options& given) {
  for (const OptionInfo& info : infos) {
    const std::string name(info.name);
    const std::string help = info.fallback.empty()
                                 ? std::string(info.help)
                                 : fmt::format("{} (default {})", info.help, info.fallback);
    const auto store = [&given, name](const std::string& text) {
      if (!given.emplace(name, text).second) throw InputError(dashed(name) + " is given twice");
    };
    CLI::Option* option =
        info.placeholder.empty()
            ? command.add_flag_callback(
                  dashed(name), [store] { store(""); }, help)
            : command.add_option(dashed(name))->description(help)->take_all()->each(store);
    option->type_name(std::string(info.placeholder))->group(group);
  }
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  add_options(parser, command.options, "Options", arguments.options);
  for (const ChainType& type : chain_types()) {
    CLI::App& chain = *parser.add_subcommand(std::string(type.name), std::string(type.summary));
    chain.group("Chains")->parse_complete_callback([&] { arguments.chain = type.name; });
    add_options(chain, type.options, "The chain", arguments.chain_options);
    add_options(chain, command.options, "Options", arguments.options);
    chain.footer(fmt::format("Methods:\n{}\nExample:\n  taumix run {} {}", method_table(type),
                             type.name, type.example));
  }
}

int dispatch(int argc, char** argv) {
  CLI::App app("taumix: how long must a Markov chain run?", "taumix");
  app.footer(examples)->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "taumix " + version());

  Arguments arguments;
  const std::vector<Command> known = commands();
  for (const Command& command : known) add_command(app, command, arguments);
  CLI::App& list_command = *app.add_subcommand("list", "show chains, methods, graphs, back ends");
  bool as_json = false;
  list_command.add_flag("--json", as_json, "print JSON in place of text");
  list_command.footer("");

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
  const bool takes_chain = command != known.end();
  if (takes_chain && arguments.chain.empty()) chain_type(extras.empty() ? "" : extras.front());
  if (!extras.empty()) {
    throw InputError(
        fmt::format("{} is not expected here; see taumix {}--help", in_quotes(extras.front()),
                    takes_chain ? fmt::format("{} {} ", command->name, arguments.chain) : ""));
  }
  if (takes_chain) return command->perform(arguments);
  if (list_command) return list(as_json);
  std::cerr << app.help();
  return status::bad_input;
}

/// Nothing is written before a run ends, so there is nothing to finish.
void stop_at_once(int signal) {
  ProgressBar::erase();
  _exit(status::signal_base + signal);
}

int report(const char* message, int exit_status) {
  std::cerr << "taumix: " << message << '\n';
  return exit_status;
}

}  // namespace
}  // namespace taumix::cli

int main(int argc, char** argv) {
  namespace cli = taumix::cli;
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, cli::stop_at_once));
  }
  try {
    return cli::dispatch(argc, argv);
  } catch (const taumix::InputError& error) {
    return cli::report(error.what(), cli::status::bad_input);
  } catch (const std::bad_alloc&) {
    return cli::report("out of memory", cli::status::failed);
  } catch (const std::exception& error) {
    return cli::report(error.what(), cli::status::failed);
  }
}
