#include "simweft/adapter/formal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "simweft/core/codec.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/pattern.hpp"
#include "simweft/core/units.hpp"

namespace simweft::formal {
namespace {

using Need = Section::Need;

/// The fields that updates, views and switches put beside the attributes.
constexpr std::array<std::string_view, 9> reserved_names{"id",     "registered", "removed", "parent", "level",
                                                         "period", "owner",      "action",  "cause"};

constexpr std::string_view entity_type = "entity";

Type read_nested_type(const Setting& setting, Problems& problems);

/// Lets `strength = "int"` stand for `strength = { type = "int" }`.
Setting spelt_out(const Setting& setting) {
  if (setting.form != Setting::Form::single) return setting;
  Setting table = setting;
  table.form = Setting::Form::table;
  table.children = {setting};
  table.children.front().key = "type";
  return table;
}

Type read_declared_type(Section& section, bool may_be_entity) {
  constexpr std::array kinds{Kind::boolean, Kind::integer, Kind::unsigned_integer, Kind::real, Kind::duration,
                             Kind::string,  Kind::bytes,   Kind::enumeration,      Kind::list, Kind::record};
  std::vector<std::string> names;
  names.reserve(kinds.size() + 1);
  for (const Kind kind : kinds) names.emplace_back(to_string(kind));
  if (may_be_entity) names.emplace_back(entity_type);
  const auto chosen = section.choice("type", names, Need::required);
  Type type{!chosen ? Kind::real : *chosen < kinds.size() ? kinds[*chosen] : Kind::string};

  if (type.kind == Kind::integer || type.kind == Kind::unsigned_integer || type.kind == Kind::real) {
    const auto unit = section.text("unit");
    if (unit && section.problems().attempt(section.at("unit"), [&] { check_unit(*unit); })) type.unit = *unit;
  } else if (type.kind == Kind::enumeration) {
    for (std::string& name : section.texts("names", Need::required)) {
      if (type.find(name) != nullptr)
        section.problems().add(section.at("names"), in_quotes(name) + " is named twice");
      type.members.push_back({std::move(name), {}});
    }
  } else if (type.kind == Kind::list) {
    const Setting* items = section.get("items", Need::required);
    type = Type::list(items == nullptr ? Type{} : read_nested_type(*items, section.problems()));
  } else if (type.kind == Kind::record) {
    section.get("fields", Need::required);
    for (const Setting& field : section.entries("fields")) {
      type.members.push_back({field.key, read_nested_type(field, section.problems())});
    }
  }
  return type;
}

Type read_nested_type(const Setting& setting, Problems& problems) {
  const Setting table = spelt_out(setting);
  Section section(table, problems);
  Type type = read_declared_type(section, false);
  section.finish();
  return type;
}

void read_attribute(const Setting& setting, Class& formal, Problems& problems) {
  const Setting table = spelt_out(setting);
  Section section(table, problems);
  Attribute attribute{
      .name = setting.key, .type = read_declared_type(section, !formal.is_object()), .at = setting.key_at};
  if (const auto initial = section.read("default", attribute.type)) {
    problems.attempt(section.at("default"), [&] { attribute.initial = conform(*initial, attribute.type); });
  }
  if (formal.is_object()) {
    attribute.aggregate = section.text("aggregate").value_or("");
    attribute.disaggregate = section.text("disaggregate").value_or("");
    attribute.weight = section.text("weight").value_or("");
    if (is_reserved(setting.key)) {
      problems.add(setting.key_at, fmt::format("an attribute cannot be called `{}`", setting.key),
                   fmt::format("the adapter keeps these names: {}", fmt::join(reserved_names, ", ")));
    }
  } else {
    attribute.split = section.text("split").value_or("");
    const Setting* type = table.find("type");
    if (type != nullptr && type->single == Value(std::string(entity_type))) {
      if (formal.target) {
        problems.add(setting.at, fmt::format("`{}` is already aimed at an entity", formal.name),
                     "one parameter has the type \"entity\"; declare other ids as \"string\"");
      }
      formal.target = formal.attributes.size();
    }
  }
  section.finish();
  formal.attributes.push_back(std::move(attribute));
}

Class read_class(const Setting& setting, Class::Form form, Problems& problems) {
  Class formal{.name = setting.key, .form = form, .at = setting.key_at};
  const Section table(setting, problems);
  if (setting.form == Setting::Form::table) {
    for (const Setting& entry : setting.children) read_attribute(entry, formal, problems);
  }
  for (const Attribute& attribute : formal.attributes) {
    if (attribute.split.empty() || formal.target) continue;
    problems.add(attribute.at, fmt::format("`{}` has `split`, but is aimed at no entity", attribute.name),
                 "give one parameter the type \"entity\"");
  }
  formal.resolved = formal.target.has_value();
  return formal;
}

Class built_in_switch() {
  return {.name = std::string(switch_class),
          .form = Class::Form::interaction,
          .attributes = {{"entity", {Kind::string}},
                         {"level", type_of<std::optional<std::string>>()},
                         {"period", type_of<std::optional<Duration>>()}},
          .resolved = true};
}

Type record_type(std::vector<Member> members, const Class& formal, bool optional) {
  for (const Attribute& attribute : formal.attributes) {
    members.push_back({attribute.name, attribute.type});
    members.back().type.optional |= optional;
  }
  return {Kind::record, {}, std::move(members)};
}

}  // namespace

bool Attribute::has_function() const {
  return !aggregate.empty() && std::ranges::count(aggregation_rules, aggregate) == 0;
}

std::size_t Class::position(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  if (found != attributes.end()) return static_cast<std::size_t>(found - attributes.begin());
  throw Error(fmt::format("`{}` has no attribute `{}`", name, attribute),
              suggest(attribute, names(), "attributes"));
}

std::vector<std::string> Class::names() const {
  std::vector<std::string> result(attributes.size());
  std::ranges::transform(attributes, result.begin(), &Attribute::name);
  return result;
}

std::shared_ptr<const Class> Classes::find(std::string_view name) const {
  std::vector<std::string> names;
  for (const auto& formal : all) {
    if (formal->name == name) return formal;
    names.push_back(formal->name);
  }
  throw Error("unknown class " + in_quotes(name),
              name == switch_class ? "a switch needs a hierarchy: add [entities]"
              : all.empty()        ? fmt::format("declare it as [objects.{0}] or [interactions.{0}]", name)
                                   : suggest(name, names, "classes"));
}

Classes read_classes(Section& scenario) {
  Problems& problems = scenario.problems();
  const Setting* hierarchy = scenario.get("entities");
  const Setting* chosen = hierarchy == nullptr ? nullptr : hierarchy->find("class");
  Classes classes{.has_hierarchy = hierarchy != nullptr};
  if (classes.has_hierarchy) classes.all.push_back(std::make_shared<Class>(built_in_switch()));
  std::set<std::string_view> names;
  for (const auto& built_in : classes.all) names.insert(built_in->name);

  for (const auto& [key, form] :
       {std::pair{"objects", Class::Form::object}, {"interactions", Class::Form::interaction}}) {
    for (const Setting& entry : scenario.entries(key)) {
      const auto formal = std::make_shared<Class>(read_class(entry, form, problems));
      if (!names.insert(entry.key).second) {
        problems.add(entry.key_at, fmt::format("there is already a class `{}`", entry.key));
      }
      if (formal->target && !classes.has_hierarchy) {
        problems.add(formal->attributes[*formal->target].at, "the type \"entity\" needs a hierarchy",
                     "add [entities], or declare the id as \"string\"");
      }
      if (formal->is_object() && chosen != nullptr && chosen->single == Value(entry.key)) {
        formal->resolved = true;
        classes.entities = formal;
      }
      classes.all.push_back(formal);
    }
  }
  return classes;
}

Type update_type(const Class& formal) {
  if (!formal.is_object()) return record_type({}, formal, false);
  std::vector<Member> members{{"id", {Kind::string}}, {"removed", type_of<std::optional<bool>>()}};
  if (formal.resolved) members.push_back({"parent", type_of<std::optional<std::string>>()});
  return record_type(std::move(members), formal, true);
}

Type view_type(const Class& formal) {
  if (!formal.is_object()) return record_type({}, formal, false);
  std::vector<Member> members{
      {"id", {Kind::string}}, {"registered", {Kind::boolean}}, {"removed", {Kind::boolean}}};
  if (formal.resolved) {
    members.insert(members.end(), {{"parent", {Kind::string}},
                                   {"level", {Kind::string}},
                                   {"period", {Kind::duration}},
                                   {"owner", {Kind::string}}});
  }
  return record_type(std::move(members), formal, false);
}

Type order_type(const Class& formal) {
  return {Kind::record,
          {},
          {{"action", type_of<Action>()},
           {"cause", type_of<Cause>()},
           {"entities", Type::list(view_type(formal))}}};
}

Type switch_message_type(const Class& formal) {
  Type type = view_type(formal);
  type.members.push_back({"action", type_of<Action>()});
  type.members.push_back({"cause", type_of<Cause>()});
  return type;
}

bool is_reserved(std::string_view name) { return std::ranges::count(reserved_names, name) > 0; }

Value make_record(const Type& type, std::span<const Value> first, std::span<const Value> rest) {
  std::vector<Field> fields;
  fields.reserve(type.members.size());
  for (const std::span<const Value> values : {first, rest}) {
    for (const Value& value : values) fields.emplace_back(type.members[fields.size()].name, value);
  }
  return Value::record(std::move(fields));
}

bool matches_any(std::span<const std::string> patterns, const std::string& id) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, id); });
}

}  // namespace simweft::formal
