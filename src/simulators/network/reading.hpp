#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simweft/bus/blueprint.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/network/plan.hpp"
#include "simweft/tables/table.hpp"

namespace simweft::network {

/// A plan as it is read from a scenario. Each of the functions below adds to it, or adds problems.
struct PlanReading {
  /// The position of a population, or an Error with a hint.
  std::uint32_t population(std::string_view name) const;
  /// The slot of a component with which the network starts, or an Error with a hint.
  Slot slot(const std::string& id) const;

  InputFiles& files;
  const Registry& registry;
  Problems& problems;
  Plan plan;
  /// From the key `coordinates`.
  std::optional<Coordinates> declared;
};

void read_components(std::span<const Setting> entries, PlanReading& reading);
void read_connections(std::span<const Setting> items, PlanReading& reading);
void read_inputs(std::span<const Setting> entries, PlanReading& reading);
void read_outputs(std::span<const Setting> entries, PlanReading& reading);

/// The keys that say which columns of a table, or properties of a GeoJSON file, set which attributes.
class ColumnChoice {
 public:
  /// Reads `columns`, `units` and `ignore`. `attributes` is a record, and `given` the record of those that
  /// have a value already.
  ColumnChoice(Section& section, Type attributes, Value given);

  bool ignores(std::string_view name) const;
  /// Whether `units` gives the unit of its column.
  bool has_unit(const std::string& attribute) const { return conversions_.contains(attribute); }
  /// The name of the column for an attribute.
  std::string column(const std::string& attribute) const;
  /// Throws an InputError at `at` if a column that `columns` names is not among `names`, or if one that is
  /// not `used` looks like a slip for an attribute, which would then keep its default unnoticed. Also if a
  /// name ends in another unit than its attribute's, unless it is among those `with_units` in the file.
  void check(std::span<const std::string> names, std::span<const std::string> used, const Location& at,
             std::span<const std::string> with_units = {}) const;
  /// A record of attributes for each row, after check().
  std::vector<Value> records(const Table& table, std::span<const std::string> used) const;

  /// The attributes, with the units in which their columns are read; and the way from there to their own.
  const Type& attributes() const { return attributes_; }
  Value converted(const std::string& attribute, const Value& read) const;

 private:
  void take_unit(const std::string& name, const std::string& unit);

  Type attributes_;
  std::map<std::string, Conversion> conversions_;
  Value given_;
  std::vector<std::pair<std::string, std::string>> renamed_;
  std::vector<std::string> ignored_;
};

/// An id, which may be written as a whole number. Throws an Error for anything else.
std::string id_text(const Value& value);

/// The entries of an inline row other than those `taken`, as a record of fields of `type`.
std::optional<Value> read_other_keys(const Setting& row, std::span<const std::string> taken, const Type& type,
                                     Problems& problems);

}  // namespace simweft::network
