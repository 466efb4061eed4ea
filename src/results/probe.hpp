#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gauge.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/core/units.hpp"

namespace simweft::results {

/// A field of a record, by its dotted path, or the message itself if that is empty.
class FieldPath {
 public:
  FieldPath() = default;
  /// Throws an Error with a hint if messages of `type` have no such field.
  FieldPath(const std::string& path, const Type& type);

  const Type& type() const { return type_; }
  /// Null if this message lacks the field, or the field has no value.
  const Value* find(const Value& message) const;

 private:
  std::vector<std::string> names_;
  Type type_;
};

/// Turns the messages that a measure reads into the numbers that its gauge takes, and knows their unit.
class Probe {
 public:
  /// Adds the problems that the spec has with messages of `type`. The spec must outlive the probe.
  Probe(const MeasureSpec& spec, const Type& type, Problems& problems);

  /// Passes a message, or each item of a list, to the component that `by` names.
  void feed(Gauge& gauge, Time time, const Value& message);
  /// Passes one to a given component.
  void feed(Gauge& gauge, std::size_t component, Time time, const Value& message);

  /// The unit of the measure's result.
  const std::string& unit() const { return result_unit_; }
  /// Brings the gauge's results into that unit.
  void convert(Readings& readings) const;

  /// A port of type `any` tells its unit with its first number, which a checkpoint must keep.
  const std::string& source_unit() const { return source_unit_; }
  void set_source_unit(const std::string& unit);

 private:
  struct Filter {
    FieldPath field;
    const std::vector<Value>* allowed;
  };

  void bind_filters(const Type& type, Problems& problems);
  void bind_value(const Type& type);
  void feed_item(Gauge& gauge, Time time, const Value& item);
  std::optional<double> number(const Value& message, Time time);

  const MeasureSpec* spec_;
  std::vector<Filter> filters_;
  FieldPath by_;
  std::optional<MessageExpression> where_;
  /// The number is this expression if there is one, and otherwise this field.
  std::optional<MessageExpression> formula_;
  FieldPath field_;

  std::string source_unit_;
  std::string result_unit_;
  UnitConversion each_value_;
  UnitConversion each_result_;
};

}  // namespace simweft::results
