#include "reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simweft/core/text.hpp"

namespace simweft::network {
namespace {

bool has_plain_name(std::span<const std::string> names, std::string_view name) {
  const std::string plain = plain_name(name);
  return std::ranges::any_of(names, [&](const std::string& other) { return plain_name(other) == plain; });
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
}

bool ColumnChoice::ignores(std::string_view name) const { return has_plain_name(ignored_, name); }

bool ColumnChoice::names(const std::string& attribute) const {
  return std::ranges::count(renamed_, attribute, &std::pair<std::string, std::string>::first) > 0;
}

std::string ColumnChoice::column(const std::string& attribute) const {
  const auto found = std::ranges::find(renamed_, attribute, &std::pair<std::string, std::string>::first);
  return found == renamed_.end() ? attribute : found->second;
}

void ColumnChoice::check(std::span<const std::string> names, std::span<const std::string> used,
                         const Location& at) const {
  for (const auto& [attribute, name] : renamed_) {
    if (has_plain_name(names, name)) continue;
    throw InputError(Problem{at, "there is no column " + in_quotes(name), suggest(name, names, "columns")});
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
    throw InputError(Problem{
        at, fmt::format("the column {} sets no attribute, but is much like `{}`", in_quotes(name), *meant),
        fmt::format("write columns = {{ {0} = {1} }} or ignore = [{1}]", *meant, in_quotes(name))});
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
  check(names, used, table.header_at());
  Type by_column = attributes_;
  for (Member& member : by_column.members) member.name = column(member.name);
  std::vector<Value> rows = table.records(by_column);
  if (renamed_.empty()) return rows;
  for (Value& row : rows) {
    std::vector<Field> fields;
    for (std::size_t i = 0; i < by_column.members.size(); ++i) {
      if (const Value* cell = row.find(by_column.members[i].name))
        fields.push_back({attributes_.members[i].name, *cell});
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
