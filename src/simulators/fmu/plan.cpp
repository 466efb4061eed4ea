#include "plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

#include "binary.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft::fmu {
namespace {

constexpr std::size_t most_elements = 100'000'000;

Kind kind_of(const Variable& variable) {
  switch (variable.scalar) {
    case Scalar::float32:
    case Scalar::float64:
      return Kind::real;
    case Scalar::uint64:
      return Kind::unsigned_integer;
    case Scalar::boolean:
    case Scalar::clock:
      return Kind::boolean;
    case Scalar::string:
      return Kind::string;
    case Scalar::binary:
      return Kind::bytes;
    case Scalar::enumeration:
      return variable.items.empty() ? Kind::integer : Kind::enumeration;
    default:
      return Kind::integer;
  }
}

bool fits(Scalar scalar, const Value& value) {
  switch (scalar) {
    case Scalar::float32:
      return std::abs(value.number()) <= FLT_MAX || !std::isfinite(value.number());
    case Scalar::int8:
      return std::in_range<std::int8_t>(value.integer());
    case Scalar::uint8:
      return std::in_range<std::uint8_t>(value.integer());
    case Scalar::int16:
      return std::in_range<std::int16_t>(value.integer());
    case Scalar::uint16:
      return std::in_range<std::uint16_t>(value.integer());
    case Scalar::int32:
      return std::in_range<std::int32_t>(value.integer());
    case Scalar::uint32:
      return std::in_range<std::uint32_t>(value.integer());
    case Scalar::string:
      return value.text().find('\0') == std::string::npos;
    default:
      return true;
  }
}

void flatten_axes(const Variable& variable, std::span<const std::size_t> shape, const Value& value,
                  std::vector<Value>& elements) {
  if (!shape.empty()) {
    if (value.items().size() != shape.front()) {
      throw Error(fmt::format("`{}` takes a list of {}, but got one of {}", variable.name, shape.front(),
                              value.items().size()));
    }
    for (const Value& item : value.items()) flatten_axes(variable, shape.subspan(1), item, elements);
  } else if (value.kind() == Kind::enumeration) {
    elements.emplace_back(variable.items.at(static_cast<std::size_t>(value.integer())).number);
  } else if (fits(variable.scalar, value)) {
    elements.push_back(value);
  } else {
    throw Error(fmt::format("{} does not fit `{}`, whose type is {}", to_json(value), variable.name,
                            scalar_names[static_cast<std::size_t>(variable.scalar)]));
  }
}

Value assemble_axes(const Variable& variable, std::span<const std::size_t> shape, const Value*& next) {
  if (!shape.empty()) {
    std::vector<Value> items(shape.front());
    for (Value& item : items) item = assemble_axes(variable, shape.subspan(1), next);
    return Value::list(std::move(items));
  }
  const Value& element = *next++;
  if (variable.items.empty()) return element;
  const auto item = std::ranges::find(variable.items, element.integer(), &Variable::Item::number);
  if (item == variable.items.end()) {
    throw Error(fmt::format("`{}` is {}, which is none of its enumeration's values", variable.name,
                            element.integer()));
  }
  return Value::enumeration(item->name, item - variable.items.begin());
}

}  // namespace

void Slot::flatten(const Value& value, std::vector<Value>& elements) const {
  flatten_axes(*variable, shape, value, elements);
}

Value Slot::assemble(const Value* elements) const { return assemble_axes(*variable, shape, elements); }

Type type_of(const Variable& variable) {
  Type type{kind_of(variable), variable.unit};
  for (const Variable::Item& item : variable.items) type.members.push_back({item.name, {}});
  for (std::size_t axis = 0; axis < variable.dimensions.size(); ++axis) type = Type::list(std::move(type));
  return type;
}

Plan::Plan(Description described, Choices chosen)
    : description(std::move(described)), choices(std::move(chosen)) {
  const auto is_length = [](const Variable& variable) {
    return kind_of(variable) != Kind::real && variable.scalar <= Scalar::uint64 &&
           variable.dimensions.empty();
  };
  for (const Variable& variable : description.variables) {
    if (is_length(variable))
      lengths_[variable.reference] = std::strtoull(variable.start.c_str(), nullptr, 10);
  }
  for (const auto& [position, value] : choices.starts) {
    const Variable& variable = description.variables[position];
    if (is_length(variable) && value.number() >= 0) lengths_[variable.reference] = value.unsigned_integer();
  }
  const std::set<std::uint64_t> exposed(choices.exposed.begin(), choices.exposed.end());
  for (std::size_t position = 0; position < description.variables.size(); ++position) {
    const Variable& variable = description.variables[position];
    if (variable.causality == "input" ||
        (variable.causality == "parameter" && variable.variability == "tunable")) {
      inputs.push_back(slot_of(variable));
      ports.inputs.push_back({variable.name, type_of(variable)});
    }
    if (variable.causality == "output" || exposed.contains(position)) {
      outputs.push_back(slot_of(variable));
      ports.outputs.push_back({variable.name, type_of(variable)});
    }
  }
}

std::optional<double> Plan::tolerance() const {
  if (choices.tolerance || !choices.model_exchange) return choices.tolerance;
  return is_tolerance(description.tolerance.value_or(0)) ? *description.tolerance : 1e-8;
}

std::string Plan::binary_file() const {
  return choices.folder + "/" + binary_path(description.version, abilities().identifier);
}

Slot Plan::slot_of(const Variable& variable) const {
  Slot slot{&variable};
  for (const auto& [size, reference] : variable.dimensions) {
    if (reference && !lengths_.contains(*reference)) {
      throw Error(fmt::format("the FMU does not say how long `{}` is", variable.name));
    }
    const std::size_t length = slot.shape.emplace_back(reference ? lengths_.at(*reference) : size);
    slot.size *= length;
    if (length > most_elements || slot.size > most_elements) {
      throw Error(fmt::format("`{}` has more than the limit of {} elements", variable.name, most_elements));
    }
  }
  return slot;
}

}  // namespace simweft::fmu
