#include "reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"

namespace simweft::network {
namespace {

bool has_plain_name(std::span<const std::string> names, std::string_view name) {
  const std::string plain = plain_name(name);
  return std::ranges::any_of(names, [&](const std::string& other) { return plain_name(other) == plain; });
}

std::string unit_of_attribute(const Type& type) { return type.kind == Kind::duration ? "s" : type.unit; }

/// The unit with which a name such as AREA_HA ends, if that converts to the attribute's and is not the same.
std::optional<std::string> other_unit_in_name(const std::string& name, const Type& attribute) {
  const std::string own = unit_of_attribute(attribute);
  const std::size_t mark = name.find_last_of("_ ");
  if (own.empty() || mark == std::string::npos || mark + 1 == name.size()) return std::nullopt;
  // GIS programs write names in capitals, so KW may be kW.
  const std::string written = name.substr(mark + 1);
  const std::string lower = plain_name(written);
  for (const std::string& unit : {lower, written, lower.substr(0, 1) + written.substr(1)}) {
    UnitConversion conversion;
    if (Problems().attempt({}, [&] { conversion = unit_conversion(unit, own); }))
      return conversion.is_identity() ? std::nullopt : std::optional(unit);
  }
  return std::nullopt;
}

std::string units_entry(const std::string& name, const std::string& unit) {
  return fmt::format("units = {{ {} = {} }}", in_quotes(name), in_quotes(unit));
}

}  // namespace

std::uint32_t PlanReading::population(std::string_view name) const {
  std::vector<std::string> names;
  for (const Population& each : plan.populations) {
    if (each.name == name) return static_cast<std::uint32_t>(names.size());
    names.push_back(each.name);
  }
  throw Error("there are no components called " + in_quotes(name), suggest(name, names, "components"));
}

Slot PlanReading::slot(const std::string& id) const {
  const auto located = plan.locate(composed(id));
  if (located && located->second < plan.populations[located->first].size()) {
    return plan.first_slot(located->first) + static_cast<Slot>(located->second);
  }
  constexpr std::size_t searched = 10'000;
  std::vector<std::string> ids;
  for (const Population& each : plan.populations) {
    for (std::size_t index = 0; index < std::min(each.size(), searched); ++index)
      ids.push_back(each.id(index));
  }
  throw Error("no component has the id " + in_quotes(id), suggest(id, ids, "ids"));
}

ColumnChoice::ColumnChoice(Section& section, Type attributes, Value given)
    : attributes_(std::move(attributes)), given_(std::move(given)), ignored_(section.texts("ignore")) {
  for (const Setting& entry : section.entries("columns")) {
    if (attributes_.find(entry.key) == nullptr) {
      section.problems().add(entry.key_at, fmt::format("there is no attribute `{}`", entry.key),
                             suggest(entry.key, attributes_.member_names(), "attributes"));
    } else if (const auto name = read_setting(entry, {Kind::string}, section.problems())) {
      renamed_.emplace_back(entry.key, name->text());
    }
  }
  std::erase_if(attributes_.members, [&](const Member& member) { return ignores(column(member.name)); });
  for (const Setting& entry : section.entries("units")) {
    if (const auto unit = read_setting(entry, {Kind::string}, section.problems()))
      section.problems().attempt(entry.at, [&] { take_unit(entry.key, unit->text()); });
  }
}

void ColumnChoice::take_unit(const std::string& name, const std::string& unit) {
  check_unit(unit);
  bool is_used = false;
  for (auto& [attribute, type] : attributes_.members) {
    if (plain_name(column(attribute)) != plain_name(name)) continue;
    if (unit_of_attribute(type).empty())
      throw Error(fmt::format("the attribute `{}` has no unit", attribute));
    if (has_unit(attribute)) throw Error(fmt::format("the column {} has a unit already", in_quotes(name)));
    const Type written{.kind = Kind::real, .unit = unit, .optional = type.optional};
    conversions_[attribute] = [own = type, scale = unit_conversion(unit, unit_of_attribute(type))](
                                  const Value& read) { return conform(scale(read.number()), own); };
    type = written;
    is_used = true;
  }
  if (is_used) return;
  throw Error(fmt::format("the column {} sets no attribute", in_quotes(name)),
              fmt::format("name its attribute, as in columns = {{ NAME = {} }}", in_quotes(name)));
}

Value ColumnChoice::converted(const std::string& attribute, const Value& read) const {
  const auto found = conversions_.find(attribute);
  return found == conversions_.end() || read.is_none() ? read : found->second(read);
}

bool ColumnChoice::ignores(std::string_view name) const { return has_plain_name(ignored_, name); }

std::string ColumnChoice::column(const std::string& attribute) const {
  const auto found = std::ranges::find(renamed_, attribute, &std::pair<std::string, std::string>::first);
  return found == renamed_.end() ? attribute : found->second;
}

void ColumnChoice::check(std::span<const std::string> names, std::span<const std::string> used,
                         const Location& at, std::span<const std::string> with_units) const {
  for (const auto& [attribute, name] : renamed_) {
    if (!has_plain_name(names, name))
      throw InputError(Problem{at, "there is no column " + in_quotes(name), suggest(name, names, "columns")});
    const Member* member = attributes_.find(attribute);
    if (member == nullptr || has_unit(attribute) || has_plain_name(with_units, name)) continue;
    if (const auto unit = other_unit_in_name(name, member->type)) {
      throw InputError(Problem{at,
                               fmt::format("the column {} would be read in {}, but its name says {}",
                                           in_quotes(name), unit_of_attribute(member->type), *unit),
                               "give its unit, as in " + units_entry(name, *unit)});
    }
  }
  std::vector<std::string> taken(used.begin(), used.end());
  taken.insert(taken.end(), ignored_.begin(), ignored_.end());
  std::vector<std::string> unset;
  for (const Member& member : attributes_.members) {
    taken.push_back(column(member.name));
    if (!has_plain_name(names, taken.back()) && given_.find(member.name) == nullptr)
      unset.push_back(member.name);
  }
  // Short names are too often near one another by chance.
  constexpr std::size_t shortest = 5;
  for (const std::string& name : names) {
    const auto meant = name.size() < shortest || has_plain_name(taken, name)
                           ? std::nullopt
                           : nearest(plain_name(name), unset);
    if (!meant) continue;
    const auto unit = other_unit_in_name(name, attributes_.find(*meant)->type);
    throw InputError(Problem{
        at, fmt::format("the column {} sets no attribute, but is much like `{}`", in_quotes(name), *meant),
        fmt::format("write columns = {{ {0} = {1} }}{2} or ignore = [{1}]", *meant, in_quotes(name),
                    unit ? fmt::format(" with {},", units_entry(name, *unit)) : "")});
  }
}

std::vector<Value> ColumnChoice::records(const Table& table, std::span<const std::string> used) const {
  std::vector<std::string> names = table.column_names();
  // A column may be named by its whole title, unit and all.
  for (const auto& [attribute, name] : renamed_) {
    if (const auto found = table.find(name)) names[*found] = name;
  }
  // This throws for a header whose unit is misspelt, which check() would take for a slip in the name.
  for (const Member& member : attributes_.members) table.find(column(member.name));
  std::vector<std::string> with_units;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!table.columns()[i].unit.empty()) with_units.push_back(names[i]);
  }
  check(names, used, table.header_at(), with_units);
  Type by_column = attributes_;
  for (Member& member : by_column.members) member.name = column(member.name);
  std::vector<Value> rows = table.records(by_column);
  if (renamed_.empty() && conversions_.empty()) return rows;
  for (Value& row : rows) {
    std::vector<Field> fields;
    for (std::size_t i = 0; i < by_column.members.size(); ++i) {
      const std::string& attribute = attributes_.members[i].name;
      if (const Value* cell = row.find(by_column.members[i].name))
        fields.push_back({attribute, converted(attribute, *cell)});
    }
    row = Value::record(std::move(fields));
  }
  return rows;
}

std::string id_text(const Value& value) {
  if (value.kind() == Kind::integer) return std::to_string(value.integer());
  if (value.kind() == Kind::unsigned_integer) return std::to_string(value.unsigned_integer());
  // GIS programs write whole numbers as 12.0.
  if (value.kind() == Kind::real && std::abs(value.number()) < 0x1p53 &&
      value.number() == std::floor(value.number()))
    return std::to_string(static_cast<std::int64_t>(value.number()));
  if (value.kind() != Kind::string || value.text().empty())
    throw Error("an id is a whole number, or text that is not empty");
  return composed(value.text());
}

std::optional<Value> read_other_keys(const Setting& row, std::span<const std::string> taken, const Type& type,
                                     Problems& problems) {
  Setting rest = row;
  std::erase_if(rest.children, [&](const Setting& entry) {
    return std::ranges::count(taken, entry.key) > 0 && type.find(entry.key) == nullptr;
  });
  return read_setting(rest, type, problems);
}

}  // namespace simweft::network
