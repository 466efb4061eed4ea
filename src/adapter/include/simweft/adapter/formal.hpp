#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/fields.hpp"
#include "simweft/core/settings.hpp"

/// Formal data: what a scenario declares for the whole system, apart from any model's names and units.
namespace simweft::formal {

/// The rules for aggregation that have a name. Any other text is the user's function.
inline constexpr std::array<std::string_view, 6> aggregation_rules{"sum", "mean",  "min",
                                                                   "max", "first", "own"};

/// An attribute of an object class, or a parameter of an interaction class.
struct Attribute {
  std::string name;
  Type type;
  /// What it holds until a publisher says otherwise; absent if there is no default.
  Value initial;

  /// For an object: how a whole follows from its parts, and the parts from their whole. The part
  /// `resolution` gives these words their meaning.
  std::string aggregate;
  std::string disaggregate;
  std::string weight;
  /// For an interaction: the target's attribute by which this amount is shared among the target's parts.
  std::string split;

  Location at;

  /// Whether `aggregate` is the user's function rather than one of the rules that have a name.
  bool has_function() const;
  /// Whether its values come from that function alone, so that no model need publish them.
  bool is_computed() const { return has_function() && disaggregate.empty(); }
};

struct Class {
  enum class Form : std::uint8_t { object, interaction };

  std::string name;
  Form form = Form::object;
  /// In the byte order of their names.
  std::vector<Attribute> attributes;
  /// For an interaction: the position of the parameter that names the entity at which it is aimed.
  std::optional<std::size_t> target;
  /// Whether its data passes through the `entities` simulator: it is the hierarchy's class, it is aimed at
  /// an entity, or it is `Switch`.
  bool resolved = false;
  Location at;

  bool is_object() const { return form == Form::object; }
  /// The position of an attribute, or an Error with a hint.
  std::size_t position(std::string_view attribute) const;
  std::vector<std::string> names() const;
};

/// The classes of a scenario.
struct Classes {
  std::vector<std::shared_ptr<const Class>> all;
  /// The class that `[entities]` arranges in a hierarchy, or null.
  std::shared_ptr<const Class> entities;
  /// Whether the scenario has `[entities]`, sound or not.
  bool has_hierarchy = false;

  /// The class of that name, or an Error with a hint.
  std::shared_ptr<const Class> find(std::string_view name) const;
};

/// The built-in interaction by which a model asks for a switch. It exists wherever there is a hierarchy.
inline constexpr std::string_view switch_class = "Switch";

/// Reads `objects` and `interactions` from the top of a scenario, and looks at `entities.class`.
Classes read_classes(Section& scenario);

// System data: the records in which the bus carries formal data. Each has the fields that are named here,
// followed by the class's attributes.

/// What a publisher sends. An update has `id`, `removed` and, in a hierarchy, `parent`; attributes that it
/// leaves as they are, are absent. An interaction has its parameters only.
Type update_type(const Class& formal);
namespace update_field {
enum : std::uint8_t { id, removed, parent };
}

/// What a subscriber sees. An instance has `id`, `registered`, `removed` and, in a hierarchy, `parent`,
/// `level`, `period` and `owner`. An interaction has its parameters only.
Type view_type(const Class& formal);

/// What a switch asks of an owner: to start simulating entities, to stop, or to change their period.
SIMWEFT_ENUM(Action, take, release, pace)
/// What set a switch off. `release` is the end of a condition.
SIMWEFT_ENUM(Cause, start, host, model, condition, release)

/// A switch as an owner's adapter gets it: `action`, `cause`, and `entities`, which is a list of views.
Type order_type(const Class& formal);

/// The formal message that an order becomes for each of its entities: the view, `action` and `cause`.
Type switch_message_type(const Class& formal);

/// Whether one of these records has a field of that name, so that no attribute can.
bool is_reserved(std::string_view name);

/// A record of `type` from its values in order.
Value make_record(const Type& type, std::span<const Value> first, std::span<const Value> rest = {});

/// Whether `id` fits one of `patterns`, in which `*` stands for any text.
bool matches_any(std::span<const std::string> patterns, const std::string& id);

}  // namespace simweft::formal
