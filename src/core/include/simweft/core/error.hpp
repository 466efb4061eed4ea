#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/time.hpp"

namespace simweft {

/// The name of a file, or of another origin such as "--set". Copies share its text, since every value of a
/// scenario has a place.
class FileName {
 public:
  FileName() = default;
  template <std::convertible_to<std::string> Text>
  FileName(const Text& text) : text_(share(text)) {}

  const std::string& str() const;
  operator const std::string&() const { return str(); }
  bool empty() const { return str().empty(); }

  friend bool operator==(const FileName& a, const FileName& b) { return a.str() == b.str(); }
  friend auto operator<=>(const FileName& a, const FileName& b) { return a.str() <=> b.str(); }

 private:
  static std::shared_ptr<const std::string> share(std::string text);

  std::shared_ptr<const std::string> text_;
};

/// A place in a user's input. Lines and columns count from 1, and are 0 where they do not apply.
struct Location {
  FileName file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  friend auto operator<=>(const Location&, const Location&) = default;
};

/// Something wrong with a user's input: where, what, and what to do about it.
struct Problem {
  Location at;
  std::string message;
  std::string hint;

  friend bool operator==(const Problem&, const Problem&) = default;
};

/// "file:line:column: message", then the hint on a line of its own.
std::string to_string(const Problem& problem);

/// The root of everything that the library throws. Code that knows the place or the simulator catches a plain
/// Error and throws an InputError or a RunError.
class Error : public std::exception {
 public:
  explicit Error(std::string message, std::string hint = {});

  /// The whole text for the user, with the hint.
  const char* what() const noexcept override { return text_.c_str(); }
  const std::string& message() const { return message_; }
  const std::string& hint() const { return hint_; }

 private:
  std::string message_;
  std::string hint_;
  std::string text_;
};

/// Bad input, found before anything ran. Its text lists the first 100 problems and counts the rest.
class InputError : public Error {
 public:
  explicit InputError(Problem problem);
  explicit InputError(std::vector<Problem> problems);
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// A model's parameter has a value that the model cannot work with.
class ParameterError : public Error {
 public:
  ParameterError(std::string parameter, const std::string& message);
  const std::string& parameter() const { return parameter_; }

 private:
  std::string parameter_;
};

/// A simulator or a model failed during a run.
class RunError : public Error {
 public:
  RunError(std::string source, Tag tag, std::string cause, std::string hint = {});

  /// The simulator's name, followed by the path of the model inside it where there is one.
  const std::string& source() const { return source_; }
  Tag tag() const { return tag_; }
  const std::string& cause() const { return cause_; }

 private:
  std::string source_;
  Tag tag_;
  std::string cause_;
};

/// The user asked the run to stop.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

/// The exception that is being handled, as a RunError of `source` at `tag`. One that is a RunError already
/// keeps its own source and tag, and Interrupted is thrown on.
RunError current_run_error(std::string_view source, Tag tag);

/// Gathers problems, so that the user sees all of them at once.
class Problems {
 public:
  void add(Location at, std::string message, std::string hint = {});

  /// Calls `work`, and returns whether it got through. An Error from it becomes a problem at `at`; the
  /// problems of an InputError keep their own places.
  template <class Work>
  bool attempt(const Location& at, Work&& work) {
    try {
      work();
      return true;
    } catch (const Error&) {
      add_current(at);
      return false;
    }
  }

  /// Leaves out of the report what is added at `at` from now on, since it follows from a problem that is
  /// listed already.
  void mute(const Location& at) { muted_.insert(at); }

  /// Counts the muted ones too, so that a reader sees that it failed.
  std::size_t size() const { return list_.size() + unlisted_; }
  bool empty() const { return list_.empty(); }

  /// Throws an InputError with the problems in the order of their places, each one once.
  void throw_if_any() const;

 private:
  void add_current(const Location& at);

  std::vector<Problem> list_;
  std::set<Location> muted_;
  std::size_t unlisted_ = 0;
};

/// The one of `known` that `unknown` may be a slip for.
std::optional<std::string> nearest(std::string_view unknown, std::span<const std::string> known);

/// A hint for an unknown name: "did you mean `x`?" if one of `known` is close to it, otherwise
/// "`plural`: a, b, c" with the first few of them.
std::string suggest(std::string_view unknown, std::span<const std::string> known, std::string_view plural);

/// Users' text as it is shown in a message: in double quotes, control characters escaped, cut if it is long.
std::string in_quotes(std::string_view text);

}  // namespace simweft
