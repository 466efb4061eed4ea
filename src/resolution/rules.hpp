#pragma once

#include <optional>
#include <span>
#include <vector>

#include "simweft/adapter/formal.hpp"
#include "simweft/core/expression.hpp"

namespace simweft::resolution {

/// An expression over the numbers among a class's attributes, and over further names that follow them.
class StateExpression {
 public:
  /// Throws an Error as Expression does.
  StateExpression(const std::string& text, const formal::Class& formal,
                  const std::vector<std::string>& more = {});

  double operator()(std::span<const Value> state, std::span<const double> more = {});
  bool uses(std::size_t attribute) const { return expression_.uses(attribute); }

 private:
  Expression expression_;
  std::vector<std::size_t> used_;
  std::vector<double> numbers_;
};

/// How a whole's attributes follow from those of its parts, and the reverse. One object serves one thread.
///
/// Going up, every rule comes down to a row of running sums, minima and maxima, the tally. The tallies of two
/// groups of parts merge, so a change in one part need not be followed by a look at all the others.
class Rules {
 public:
  Rules() = default;
  /// Adds a problem for each attribute whose rule is missing or does not suit it.
  Rules(const formal::Class& formal, Problems& problems);

  /// Whether no problem was added. Only then may the rules be applied.
  bool is_sound() const { return sound_; }
  std::size_t attributes() const { return rules_.size(); }
  std::size_t tally_size() const { return columns_.size(); }

  void clear(std::span<double> tally) const;
  /// Counts in a part that has `leaves` leaves and stands at `position` among the parts.
  void count(std::span<double> tally, std::span<const Value> part, double leaves, double position);
  void merge(std::span<double> tally, std::span<const double> other) const;
  /// The position of the first part that was counted.
  static std::size_t first_part(std::span<const double> tally) { return static_cast<std::size_t>(tally[0]); }

  /// Sets the whole's attributes from the tally of its parts and the first of them.
  void aggregate(std::span<const double> tally, std::span<const Value> first, std::span<Value> whole);
  /// Sets the computed attributes of an entity whose others were set. Without a tally, only those that follow
  /// from its own attributes.
  void compute(std::span<Value> state, std::span<const double> tally = {});
  /// Whether some computed attribute is a function of the parts.
  bool computes_from_parts() const { return computes_from_parts_; }

  /// Changes `parts`, one state after another, from making up `before` to making up `after`.
  void disaggregate(std::span<const Value> before, std::span<const Value> after, std::span<Value> parts,
                    std::span<const double> leaves) const;

 private:
  /// In the order of formal::aggregation_rules.
  enum class Up : std::uint8_t { sum, mean, min, max, first, own, function };
  enum class Down : std::uint8_t { shift, scale, copy, shares, clamp, keep };
  static constexpr std::size_t none = ~std::size_t{};

  struct Rule {
    Up up = Up::own;
    Down down = Down::keep;
    std::size_t weight = none;
    /// Its columns of the tally.
    std::size_t column = 0;
    std::size_t columns = 0;
    std::optional<StateExpression> function;
  };

  /// The sum, minimum or maximum over the parts of the product of two of their terms.
  struct Column {
    Up up = Up::sum;
    std::size_t first = 0;
    std::size_t second = 0;

    double join(double a, double b) const;
  };

  /// The positions of the terms that every part has. Attributes and expressions follow as they are needed.
  enum FixedTerm : std::uint8_t { one, leaf_count, place, fixed_terms };
  /// An expression, or else an attribute.
  struct Term {
    std::size_t attribute = none;
    std::optional<StateExpression> expression;
  };

  std::size_t add_term(Term term);
  std::size_t term_of(std::size_t attribute);
  Rule read_rule(std::size_t position);
  void read_function(const formal::Attribute& attribute, Rule& rule);
  void apply_function(std::size_t position, std::span<const double> tally, std::span<Value> state);
  Value as_attribute(std::size_t position, double number) const;

  std::vector<Value> spread(std::size_t position, const Value& before, const Value& after,
                            const std::vector<Value>& parts, std::span<const double> weights) const;

  const formal::Class* formal_ = nullptr;
  std::vector<Rule> rules_;
  std::vector<Column> columns_;
  std::vector<Term> terms_;
  /// Of the part that is being counted.
  std::vector<double> term_values_ = std::vector<double>(fixed_terms, 1);
  bool computes_from_parts_ = false;
  bool sound_ = true;
};

}  // namespace simweft::resolution
