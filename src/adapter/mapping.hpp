#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/convert.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/core/settings.hpp"

namespace simweft::formal {

/// Builds records of one type from values of another, as a `map` table declares.
class Mapping {
 public:
  /// What becomes of a field of the destination that the table does not mention.
  struct Unmentioned {
    /// Whether the source's field of the same name fills it.
    bool by_name = true;
    bool required = true;
    /// Its value if nothing fills it.
    Value fallback;
  };

  struct Spec {
    /// Each is a record or `any`.
    Type from;
    Type to;
    const Setting& map;
    /// Whether the model is the source. The key `unit` always speaks of the model's side.
    bool publishing = true;
    /// By the destination's fields. If it is short, the rest are required unless their type is optional.
    std::vector<Unmentioned> unmentioned;
    /// The formal fields that hold ids, which a model may spell as whole numbers.
    std::vector<std::string> ids;
    /// The position of a field that, once it is true, excuses the source from giving those after it.
    std::optional<std::size_t> excuse;
    /// Where a missing line is reported, and what the two sides are called there.
    Location at;
    std::string source_name;
    std::string destination_name;
  };

  /// A mapping that added a problem must not be called.
  Mapping(const Spec& spec, Problems& problems);

  /// Throws an Error that names the field which does not fit.
  Value operator()(const Value& source, Time time) { return root_.make_record(source, time); }

  /// Whether it reads that field at the top of the source.
  bool uses(std::string_view field) const;

 private:
  class Compiler;

  /// A field's position in a typed record, or only its name under `any`.
  struct Step {
    std::string name;
    std::optional<std::size_t> position;
  };

  /// Makes one field: from a path into the source, an expression, its own fields, or else the constant.
  struct Slot {
    std::string name;
    std::vector<Step> path;
    std::optional<MessageExpression> expression;
    std::vector<Slot> fields;
    /// Set for a record.
    std::optional<RecordShape> shape;
    std::optional<std::size_t> excuse;
    Conversion convert;
    Value constant;
    /// Whether the source may lack it, in which case it is the constant.
    bool lenient = false;

    Value make(const Value& source, Time time);
    Value make_record(const Value& source, Time time);
    Value follow(const Value& source) const;
  };

  Slot root_;
  std::vector<std::string> used_;
};

}  // namespace simweft::formal
