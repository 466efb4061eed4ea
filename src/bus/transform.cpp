#include "transform.hpp"

#include <fmt/format.h>

#include <set>

#include "simweft/core/convert.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/core/units.hpp"

namespace simweft::bus {
namespace {

/// The units of the numbers that the link's expression reads.
std::set<std::string> units_read(const Type& from, const LinkOptions& options) {
  std::vector<std::vector<std::string>> paths(1);
  if (from.kind == Kind::record && !options.expression.empty()) {
    paths = MessageExpression(options.expression, from).paths();
  }
  std::set<std::string> units;
  for (const auto& path : paths) {
    const Type* type = &from;
    for (const std::string& name : path) {
      const Member* member = type == nullptr ? nullptr : type->find(name);
      type = member == nullptr ? nullptr : &member->type;
    }
    if (type != nullptr) units.insert(type->kind == Kind::duration ? "s" : type->unit);
  }
  units.erase("");
  return units;
}

/// How the result of an expression, a float in `unit`, becomes a value of `to`. Unlike a float port, it may
/// feed a whole number or a boolean.
Conversion result_conversion(const std::string& unit, const Type& to) {
  if (to.kind == Kind::boolean) return [](const Value& value) { return Value(value.number() != 0); };
  if (to.kind != Kind::integer && to.kind != Kind::unsigned_integer)
    return conversion({Kind::real, unit}, to);
  return [scale = conversion({Kind::real, unit}, {Kind::real, to.unit}), to](const Value& value) {
    return conform(scale ? scale(value) : value, to);
  };
}

}  // namespace

std::string link_unit(const Type& from, const LinkOptions& options) {
  if (options.unit) {
    if (options.expression.empty()) {
      throw Error("`unit` is the unit of an expression's result, and the link has no `expression`");
    }
    if (!options.unit->empty()) check_unit(*options.unit);
    return *options.unit;
  }
  const std::set<std::string> units = units_read(from, options);
  if (units.size() > 1) {
    throw Error(fmt::format("the expression mixes {}", fmt::join(units, " and ")),
                "give the unit of its result as `unit`");
  }
  return units.empty() ? std::string() : *units.begin();
}

Transform make_transform(const Type& from, const Type& to, const LinkOptions& options) {
  if (options.expression.empty()) {
    link_unit(from, options);
    Conversion convert = conversion(from, to);
    if (!convert) return {};
    return [convert = std::move(convert)](const Value& value, Time) { return convert(value); };
  }
  MessageExpression expression(options.expression, from);
  const bool takes_units = to.is_any() || to.kind == Kind::duration || !to.unit.empty();
  Conversion convert = result_conversion(takes_units || options.unit ? link_unit(from, options) : "", to);
  // Behind a port of type `any`, each number brings its own unit.
  const bool own_units = from.is_any() && takes_units && !options.unit;
  return [expression = std::move(expression), convert = std::move(convert), own_units, to](
             const Value& value, Time time) mutable {
    const Value result = expression(value, time);
    if (own_units && !value.unit().empty()) {
      return conform(result.with_unit(Value::string(value.unit())), to);
    }
    return convert ? convert(result) : result;
  };
}

}  // namespace simweft::bus
