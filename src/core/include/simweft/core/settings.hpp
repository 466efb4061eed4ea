#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/error.hpp"
#include "simweft/core/type.hpp"

namespace simweft {

/// A part of a scenario with the place where it was written: a single value, a list, or a table.
struct Setting {
  enum class Form : std::uint8_t { single, list, table };

  Form form = Form::single;
  /// A boolean, a number or a string. A date is a string in ISO 8601.
  Value single;
  /// A list's items, or a table's entries in the byte order of their keys.
  std::vector<Setting> children;
  /// The key of an entry in a table.
  std::string key;
  /// Where the value stands. The line is 0 for one that was not read from a file.
  Location at;
  Location key_at;

  /// A table's entry, or null.
  const Setting* find(std::string_view name) const;
  /// As written, without the places: tables become records.
  Value value() const;
};

/// A setting as a value of `type`, or nothing after adding every problem in it. Text such as "2e6 m3", "5
/// min" or an enumeration's name is read as the type asks. A bare number is in the type's own unit, but a
/// duration other than 0 needs a unit. A table gives a record of the fields that it names, and no others are
/// allowed.
std::optional<Value> read_setting(const Setting& setting, const Type& type, Problems& problems);

/// Reads the keys of one table. A value of the wrong form adds a problem and reads as absent, so that a
/// reader carries on and finds the rest. finish() reports the keys that nobody asked for.
class Section {
 public:
  enum class Need : std::uint8_t { optional, required };

  /// Adds a problem, and reads as empty, if `table` is not a table.
  Section(const Setting& table, Problems& problems);

  /// The entry in whatever form it has, or null.
  const Setting* get(std::string_view key, Need need = Need::optional);
  std::optional<Value> read(std::string_view key, const Type& type, Need need = Need::optional);

  std::optional<std::string> text(std::string_view key, Need need = Need::optional);
  std::optional<bool> boolean(std::string_view key);
  /// A whole number that is at least `least`.
  std::optional<std::int64_t> integer(std::string_view key, std::int64_t least, Need need = Need::optional);
  /// A number in `unit`, which may be written in any unit of the same dimension.
  std::optional<double> number(std::string_view key, std::string_view unit = {}, Need need = Need::optional);
  /// A finite duration that is not negative.
  std::optional<Duration> duration(std::string_view key, Need need = Need::optional);
  /// A finite duration above zero.
  std::optional<Duration> period(std::string_view key, Need need = Need::optional);
  /// One of `choices`, by its position.
  std::optional<std::size_t> choice(std::string_view key, const std::vector<std::string>& choices,
                                    Need need = Need::optional);
  /// A list of strings; one string alone counts as a list of one.
  std::vector<std::string> texts(std::string_view key, Need need = Need::optional);
  /// The items of a list, or the entries of a table whose keys the user chooses. Empty if the key is absent.
  std::span<const Setting> items(std::string_view key);
  std::span<const Setting> entries(std::string_view key);

  /// Where the key's value stands, or the table itself if it has no such key.
  const Location& at(std::string_view key) const;
  const Location& at() const { return table_.at; }
  Problems& problems() const { return problems_; }

  /// Adds a problem for each key that was never asked for, with the nearest one that was as the hint.
  void finish();

 private:
  std::span<const Setting> children(std::string_view key, Setting::Form form);

  const Setting& table_;
  Problems& problems_;
  std::vector<std::string> asked_;
};

}  // namespace simweft
