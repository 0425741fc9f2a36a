#include "host/cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "host/base/text.hpp"
#include "host/cli/terminal.hpp"
#include "host/cli/usage.hpp"
#include "taumix/output.hpp"

namespace taumix::cli {
namespace {

/// The command line as typed.
struct Arguments {
  Invocation call;
  Options outputs;
};

constexpr OptionInfo json_option{"json", "", "print JSON in place of text"};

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
        arguments.call.request.over.push_back(text);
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
    add_options(to, command.options, "Options", arguments.call.request.options, arguments);
    add_options(to, {&json_option, 1}, "Options", arguments.outputs, arguments);
    add_options(to, command.outputs, "Options", arguments.outputs, arguments);
  };
  add_own_options(parser);
  if (command.takes == Command::Takes::Files)
    parser.add_option("FILE", arguments.call.files, "as --out wrote them")->type_name("");
  if (command.takes != Command::Takes::Chain) {
    parser.footer("");
    return;
  }
  for (const ChainType& type : arguments.call.request.chains.types()) {
    CLI::App& chain = *parser.add_subcommand(std::string(type.name), std::string(type.summary));
    chain.group("Chains")->parse_complete_callback(
        [&] { arguments.call.request.chain = type.name; });
    add_options(chain, type.options, "The chain", arguments.call.request.options, arguments);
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

int dispatch(int argc, char** argv, const std::string& program, const Registry& chains,
             Cluster* cluster) {
  CLI::App app("taumix: how long must a Markov chain run?", program);
  app.footer(examples)->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "taumix " + version());

  Arguments arguments;
  arguments.call.request = {.cluster = cluster, .chains = chains};
  std::vector<Command> known = commands();
  known.push_back({"list", "show chains, methods, graphs and back ends"});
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
  if (has_command && command->takes == Command::Takes::Chain &&
      arguments.call.request.chain.empty()) {
    chains.at(extras.empty() ? "" : extras.front());
  }
  if (!extras.empty()) {
    const std::string topic =
        has_command ? fmt::format(" {} {}", command->name, arguments.call.request.chain) : "";
    throw InputError(fmt::format("{} is not expected here; see {} --help",
                                 in_quotes(extras.front()), trimmed(program + topic)));
  }
  if (has_command && command->perform != nullptr)
    return perform(*command, arguments.call, arguments.outputs);
  if (has_command) {
    print(arguments.outputs.contains("json") ? list_json(chains) : list_text(chains));
    return status::answered;
  }
  std::cerr << app.help();
  return status::bad_input;
}

}  // namespace taumix::cli
