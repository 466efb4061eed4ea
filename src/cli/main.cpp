#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <cstdio>

#include "command.hpp"
#include "console.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/version.hpp"
#include "simweft/mpi/job.hpp"

namespace simweft::cli {
namespace {

std::vector<Command> commands() {
  return {
      new_command(),       //
      check_command(),     //
      run_command(),       //
      study_command(),     //
      solve_command(),     //
      describe_command(),  //
      graph_command(),     //
      export_command(),    //
      fom_command(),       //
      report_command(),    //
      diff_command(),      //
      host_command(),      //
  };
}

void declare(CLI::App& app, const Flag& flag) {
  const bool positional = !flag.names.starts_with('-');
  if (!positional && flag.value.empty()) {
    app.add_flag(flag.names, flag.help);
    return;
  }
  CLI::Option* option = app.add_option(flag.names, flag.help)->type_name(flag.value);
  option->required(flag.count == Flag::Count::required);
  if (flag.count != Flag::Count::repeated) return;
  option->take_all();
  if (positional) option->expected(0, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

Arguments arguments_of(const CLI::App& app, const Command& command) {
  std::map<std::string, std::vector<std::string>> given;
  for (const Flag& flag : command.flags) {
    const std::string name = flag.names.substr(flag.names.rfind(',') + 1);
    given[name] = app.get_option(name)->results();
  }
  return Arguments(std::move(given));
}

/// Throws an InputError that names the nearest command or flag.
void refuse_extras(const CLI::App& app, const std::vector<std::string>& known, const std::string& word) {
  const std::vector<std::string> extras = app.remaining();
  const auto extra = std::ranges::find_if(extras, [](const std::string& text) { return text != "--"; });
  if (extra == extras.end()) return;
  if (word == "flag" && !extra->starts_with('-')) {
    throw InputError({{},
                      "unexpected argument " + in_quotes(*extra),
                      R"(a value that holds a space needs quotes: --until "10 s")"});
  }
  if (word == "command" && extra->ends_with(".toml"))
    throw InputError({{}, "a command comes before the scenario", "try: simweft run " + *extra});
  throw InputError({{},
                    "unknown " + word + " " + in_quotes(*extra),
                    suggest(extra->substr(0, extra->find('=')), known, word + "s")});
}

/// Under MPI only rank 0 prints and has an exit status, since `mpirun` kills the others when one has failed.
Exit carry_out(const Command& command, Arguments arguments) {
  if (!arguments.has("--mpi")) return command.run(arguments);
  Exit status = finished;
  mpi::run_job(*mpi::world(), [&](Ranks& ranks) {
    arguments.ranks = &ranks;
    if (ranks.self() != 0) return command.assist(arguments);
    status = command.run(arguments);
    flush_output();
  });
  return status;
}

Exit dispatch(int count, char** words) {
  const std::vector<Command> all = commands();
  CLI::App app("Simweft couples simulators into one system, and answers questions about it.", "simweft");
  app.set_version_flag("--version", "simweft " + std::string(version));
  app.require_subcommand(0, 1)->allow_extras();
  std::vector<std::string> names;
  for (const Command& command : all) {
    names.push_back(command.name);
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    for (const Flag& flag : command.flags) declare(*parser, flag);
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? finished : bad_input;
  }
  refuse_extras(app, names, "command");
  for (const Command& command : all) {
    const CLI::App& parser = *app.get_subcommand(command.name);
    if (!parser) continue;
    std::vector<std::string> flags;
    for (const CLI::Option* option : parser.get_options()) {
      if (option->nonpositional()) flags.push_back(option->get_name());
    }
    refuse_extras(parser, flags, "flag");
    return carry_out(command, arguments_of(parser, command));
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

}  // namespace
}  // namespace simweft::cli

int main(int count, char** words) {
  using namespace simweft;
  // Past a limit on the size of files, a write then fails like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const cli::Exit status = cli::dispatch(count, words);
    cli::flush_output();
    return status;
  } catch (const std::exception& error) {
    cli::print_error(error.what());
    return cli::exit_for(error);
  }
}
