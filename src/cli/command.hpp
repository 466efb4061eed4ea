#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace simweft {
class Ranks;
}

namespace simweft::cli {

/// The program's exit statuses.
enum Exit : std::uint8_t { finished = 0, failed = 1, bad_input = 2, interrupted = 130 };

/// A flag such as "-o,--output", or an argument without one, such as "SCENARIO".
struct Flag {
  std::string names;
  /// What the help calls a flag's value; empty for a switch.
  std::string value;
  std::string help;
  enum class Count : std::uint8_t { optional, required, repeated };
  Count count = Count::optional;
};

/// Throws an InputError about `flag` unless `text` is a whole number from `least` to `most`.
std::int64_t whole_number(const std::string& flag, const std::string& text, std::int64_t least,
                          std::int64_t most = INT64_MAX);

/// What the user gave, by each flag's last name: "--output", "SCENARIO".
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> given) : given_(std::move(given)) {}

  bool has(const std::string& name) const { return !all(name).empty(); }
  std::vector<std::string> all(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  /// The value as whole_number() reads it.
  std::optional<std::int64_t> integer(const std::string& name, std::int64_t least,
                                      std::int64_t most = INT64_MAX) const;

  /// With --mpi, the ranks that share the command's work.
  Ranks* ranks = nullptr;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  /// An InputError from it gives the exit status 2, Interrupted 130, and any other Error 1.
  std::function<Exit(const Arguments&)> run;
  /// What ranks other than 0 do in its place, for a command with --mpi. Rank 0 reports what it throws.
  std::function<void(const Arguments&)> assist;
};

Command new_command();
Command check_command();
Command run_command();
Command study_command();
Command solve_command();
Command describe_command();
Command graph_command();
Command export_command();
Command fom_command();
Command report_command();
Command diff_command();
Command host_command();

}  // namespace simweft::cli
