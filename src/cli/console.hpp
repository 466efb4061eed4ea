#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "command.hpp"
#include "simweft/bus/bus.hpp"

namespace simweft::cli {

/// From now on Ctrl-C, SIGTERM and SIGHUP set the flag that this returns. If the program is still there a
/// second later, another of them ends it at once.
const std::atomic<bool>* catch_signals();

Exit exit_for(Status status);
Exit exit_for(const std::exception& error);

/// One line on standard error, clear of the progress line. Safe on any thread.
void print_error(std::string_view text);
/// A line that a simulator printed, behind its name.
void print_log(std::string_view simulator, std::string_view line);
/// Throws an Error if standard output could not be written.
void flush_output();

/// A number to six digits for people to read, "null" for none.
std::string readable(const Value& value);
/// Rows on standard output, in aligned columns.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// Shows on standard error how a long job is doing, for as long as it lives. A short job shows nothing.
class ProgressLine {
 public:
  /// `describe` is called on another thread, with the seconds since the start.
  explicit ProgressLine(std::function<std::string(double)> describe);

 private:
  std::jthread thread_;
};

/// ", 3 min left", from the share of a job that took `seconds`; empty while that says too little.
std::string time_left(double share, double seconds);

}  // namespace simweft::cli
