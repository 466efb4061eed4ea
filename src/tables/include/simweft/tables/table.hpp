#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/codec.hpp"
#include "simweft/tables/format.hpp"
#include "simweft/tables/marks.hpp"

namespace simweft {

struct Column {
  /// The header's plain_name(), without its unit: "Max Temp (degC)" is `max_temp`. Columns that would share
  /// a name keep their own spellings. Empty for a column with no header.
  std::string name;
  /// The header as written.
  std::string title;
  /// The known unit in brackets at the end of the header, or in a row of units below it, if any.
  std::string unit;
  Missing missing;
};

/// A CSV file as people save it: see docs/tables.md. Rows count from 0 below the header, and empty rows do
/// not count. It never changes, so threads may share it.
class Table {
 public:
  /// `expected` names columns that the file should have, which tells its header from any title above it.
  /// Throws an InputError if the file cannot be read, decoded or split into rows.
  Table(const std::string& path, const TableFormat& format, std::span<const std::string> expected = {});

  const std::string& path() const { return path_.str(); }
  std::size_t rows() const { return rows_.size() - 1; }
  const std::vector<Column>& columns() const { return columns_; }
  std::vector<std::string> column_names() const;

  /// The column of that name or title, in any letter case and with spaces for underscores.
  /// Throws an InputError if several fit equally well.
  std::optional<std::size_t> find(std::string_view name) const;
  /// The same, but an Error with a hint if there is none.
  std::size_t column(std::string_view name) const;

  /// A cell's text, composed(), without its quotes and the spaces around it.
  std::string_view text(std::size_t row, std::size_t column) const;
  /// Whether the cell is empty or holds one of its column's marks.
  bool is_missing(std::size_t row, std::size_t column) const;
  /// The cell as a plain number in its column's unit, or nothing; value() tells why not.
  std::optional<double> number(std::size_t row, std::size_t column) const;
  /// Whether a number looks like a mark for a missing value, and is not declared as one or as data. value()
  /// refuses such a number.
  bool is_suspect(double number, std::size_t column) const;
  /// Whether the cell is a number with either decimal mark.
  bool looks_numeric(std::size_t row, std::size_t column) const;
  /// The unit of a cell such as "4.7 m/s" or "45%". Empty for any other, and for a label such as "2A".
  std::string_view unit_in_cell(std::size_t row, std::size_t column) const;

  /// The cell as a value of `type`, or an InputError at the cell. A number is converted from the unit in its
  /// cell or header to the type's. Lists and records are JSON. `any` gives a number, a boolean or else a
  /// string. A missing cell is absent for an optional type, "" for a string, and 0 with Fill::zero.
  Value value(std::size_t row, std::size_t column, const Type& type) const;
  /// The cell as a duration, where a bare number counts `unit`s, or if that is zero, the header's unit.
  Duration duration(std::size_t row, std::size_t column, Duration unit) const;

  /// Every row as a record of those fields of `type` that have a column, less the missing cells of columns
  /// with Fill::skip. Throws an InputError with the first few bad cells of each column.
  std::vector<Value> records(const Type& type) const;

  /// Every row as a struct with SIMWEFT_FIELDS. What records() leaves out is as in `defaults`.
  template <Encodable T>
  std::vector<T> read(const T& defaults = {}) const {
    const std::vector<Value> values = records(type_of<T>());
    std::vector<T> objects(values.size(), defaults);
    Problems problems;
    for (std::size_t row = 0; row < values.size(); ++row) {
      problems.attempt(at(row), [&] { assign(objects[row], values[row]); });
    }
    problems.throw_if_any();
    return objects;
  }

  /// The date in each row. It may be spread over several columns, such as a day and a time of day.
  /// Throws an InputError for bad cells, and if the rows do not settle the order of day and month.
  std::vector<Date> dates(std::span<const std::size_t> columns) const;

  /// The line of the header or of a row in the file, and a cell's line and the number of its column.
  Location header_at() const { return {path_, header_line_}; }
  Location at(std::size_t row) const { return {path_, rows_[row].line}; }
  Location at(std::size_t row, std::size_t column) const;
  /// A problem whose message starts with the cell's row and column.
  Problem problem(std::size_t row, std::size_t column, const std::string& message,
                  std::string hint = {}) const;
  /// The problem of a missing cell that nothing fills.
  Problem missing_problem(std::size_t row, std::size_t column) const;

 private:
  struct Row {
    std::uint32_t first_cell;
    std::uint32_t line;
  };

  void split(std::string_view text, char separator);
  void take_units_row();
  void settle_decimal_marks(std::optional<char> given, char separator);
  void survey_marks();
  Value present_value(std::string_view cell, std::size_t column, const Type& type) const;

  FileName path_;
  std::optional<DateOrder> date_order_;
  std::uint32_t header_line_ = 0;
  std::vector<Column> columns_;
  /// For each column '.', ',' or 0 if nothing settles it.
  std::vector<char> decimal_marks_;
  std::vector<MarkSurvey> surveys_;
  std::vector<double> not_missing_;
  /// All cells end to end, and where each starts. Both `starts_` and `rows_` end with a sentinel.
  std::string cells_;
  std::vector<std::uint32_t> starts_;
  std::vector<Row> rows_;
};

/// Whether Table::dates() could read `text` in some order of day, month and year.
bool is_date(std::string_view text);
/// A date in any spelling that leaves no doubt about that order, or an Error.
Date parse_date(std::string_view text);

/// Keeps the first few problems of one column, so that a bad column of a million rows
/// makes a short report.
class CellProblems {
 public:
  /// Calls `work`, and returns whether it got through without an InputError.
  template <class Work>
  bool attempt(Work&& work) {
    try {
      work();
      return true;
    } catch (const InputError& error) {
      add(error.problems().front());
      return false;
    }
  }
  void add(Problem problem);

  /// Whether further problems would not be shown, so that a reader may stop.
  bool full() const { return more_; }
  bool empty() const { return shown_.empty(); }
  void add_to(Problems& problems) const;

 private:
  std::vector<Problem> shown_;
  bool more_ = false;
};

}  // namespace simweft
