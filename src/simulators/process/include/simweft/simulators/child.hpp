#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/bus/monitor.hpp"

namespace simweft {

/// How to start a program and talk to it.
struct Command {
  enum class Channel : std::uint8_t {
    /// Requests come on its standard input, and replies go to its standard output.
    standard,
    /// They use the descriptors 3 and 4, and its standard output is passed on like its standard error.
    separate,
  };

  /// The absolute path of the executable file.
  std::string program;
  /// The first is the name by which the program was called.
  std::vector<std::string> arguments;
  /// Where it starts; empty for the current folder.
  std::string folder;
  /// Laid over this process's environment.
  std::map<std::string, std::string> environment;
  Channel channel = Channel::standard;
  /// The longest wait for one reply, by the wall clock.
  std::optional<std::chrono::nanoseconds> timeout;
};

/// The absolute path of this shared library.
std::string library_path();

/// The absolute path of a program that is installed with this library, if it is there.
std::optional<std::string> bundled_program(std::string_view name);

/// A running program that answers each line with a line.
///
/// It has a process group and a scratch folder of its own. Both go when the Child does, or when this process
/// is killed. Its standard error goes to the monitor, which also notices if it dies between two requests.
class Child {
 public:
  static constexpr std::size_t longest_reply = std::size_t{64} << 20;
  /// How long stop() waits.
  static constexpr std::chrono::seconds time_to_stop{5};

  /// Throws an Error if the program cannot be started. `simulator` is its name for the monitor.
  Child(const Command& command, Monitor& monitor, const std::string& simulator);
  ~Child();

  const std::string& scratch() const;

  /// Sends `request`, which ends with its only line break, and returns the reply without one. That stays
  /// valid until the next call. Throws an Error if no reply can come, and whatever Monitor::waiting() throws.
  std::string_view ask(std::string_view request);

  /// Sends a last request, closes the program's input and waits for it to exit. Throws an Error if it had
  /// died before, or exits with a status other than 0.
  void stop(std::string_view request);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft
