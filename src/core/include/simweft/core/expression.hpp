#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "simweft/core/type.hpp"

namespace simweft {

/// Arithmetic, comparisons, `&&`, `||`, `a ? b : c`, the usual functions and `pi`, over named numbers.
/// One expression serves one thread at a time; a copy is independent.
class Expression {
 public:
  /// Throws an Error for bad syntax, an assignment, or a name that is not among `variables`. A variable's
  /// name may hold dots, as in `position.x`.
  Expression(std::string text, std::vector<std::string> variables);
  Expression(const Expression& other);
  Expression(Expression&&) noexcept;
  Expression& operator=(Expression other) noexcept;
  ~Expression();

  /// `values` match the variables by position. A condition gives 1 or 0.
  double operator()(std::span<const double> values);

  /// Whether the text mentions the variable at that position.
  bool uses(std::size_t variable) const;
  const std::string& text() const;
  const std::vector<std::string>& variables() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// An expression over one message: `x` is its value if that is a number, a record's fields go by their names
/// (`position.x` when nested), and `t` is the time in seconds unless a field has that name.
class MessageExpression {
 public:
  /// Throws an Error as Expression does. With the type `any`, names are looked up in each message.
  MessageExpression(const std::string& text, const Type& type);

  /// Throws an Error if the message lacks a number that is used, or if the result is not finite.
  double operator()(const Value& message, Time time);

  /// The names that it looks for at the top of a message.
  std::vector<std::string> fields() const;

  /// The names that it uses, each split at its dots.
  std::vector<std::vector<std::string>> paths() const {
    std::vector<std::vector<std::string>> result;
    result.reserve(paths_.size());
    for (const auto& entry : paths_) result.push_back(entry.second);
    return result;
  }

 private:
  Expression expression_;
  /// For each variable in use, its position and the field names that lead to it.
  std::vector<std::pair<std::size_t, std::vector<std::string>>> paths_;
  std::vector<double> values_;
};

}  // namespace simweft
