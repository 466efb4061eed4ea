#include <fmt/format.h>

#include <algorithm>

#include "dates.hpp"
#include "layout.hpp"
#include "numbers.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"
#include "simweft/tables/table.hpp"

// How the text of a cell becomes a value.

namespace simweft {
namespace {

using namespace tables;

/// A cell's number in the form of plain_number(), and the unit that applies to it.
struct CellAmount {
  std::string number;
  std::string_view unit;
};

[[noreturn]] void refuse_number(std::string_view cell, char decimal) {
  const auto [point, comma] = fitting_marks(cell);
  if (point && comma) {
    throw Error(in_quotes(cell) + " is ambiguous: its mark may stand before decimals or between thousands",
                R"(set decimal = "." or decimal = ",")");
  }
  if ((point || comma) && decimal != 0) {
    throw Error(
        fmt::format("{} is not a number with this column's decimal mark {:?}", in_quotes(cell), decimal),
        "use one mark throughout; the key `decimal` says which");
  }
  throw Error(in_quotes(cell) + " is not a number",
              fmt::format(R"(correct it, or if it marks a missing value, list it: missing = ["skip", {}])",
                          in_quotes(cell)));
}

/// "1,5 km" as "1,5" and "km".
std::pair<std::string_view, std::string_view> split_amount(std::string_view cell) {
  const std::size_t sign = cell.starts_with("−") ? std::string_view("−").size() : 0;
  const std::size_t digits = std::min(cell.find_first_not_of("0123456789+-.,' ", sign), cell.size());
  return {trimmed(cell.substr(0, digits)), trimmed(cell.substr(digits))};
}

/// Reads "1,5", "1,5 km" or "45%".
CellAmount read_amount(std::string_view cell, char decimal, std::string_view column_unit) {
  if (auto number = plain_number(cell, decimal)) return {std::move(*number), column_unit};
  const auto [front, unit] = split_amount(cell);
  // A column whose cells all have units casts no votes for a decimal mark.
  const auto [point, comma] = fitting_marks(front);
  auto number = plain_number(front, point == comma || unit.empty() ? decimal : point ? '.' : ',');
  if (!number && point && comma) refuse_number(front, decimal);
  if (!number || !is_written_unit(unit)) refuse_number(cell, decimal);
  return {std::move(*number), unit};
}

bool is_number_with_either_mark(std::string_view text) {
  return parse_number(text, '.') || parse_number(text, ',');
}

double as_double(const CellAmount& amount) {
  const auto number = read_exactly<double>(amount.number);
  if (!number) throw Error(amount.number + " is out of the range of a float");
  return *number;
}

Value read_number(const CellAmount& amount, const Type& type, bool unit_in_cell) {
  const std::string_view to = type.unit.empty() && unit_in_cell ? std::string_view("1") : type.unit;
  if (!amount.unit.empty() && !to.empty() && amount.unit != to) {
    return conform(convert_amount(as_double(amount), amount.unit, to), type);
  }
  if (type.kind != Kind::real) {
    if (const auto whole = read_exactly<std::int64_t>(amount.number)) return conform(*whole, type);
    if (const auto whole = read_exactly<std::uint64_t>(amount.number)) return conform(*whole, type);
  }
  return conform(as_double(amount), type);
}

/// The whole part is exact, and the fraction goes to the nearest nanosecond, so that the 0.30000000000000004
/// of a program's output is 0.3.
Duration times(std::string_view number, Duration unit) {
  const std::size_t point = std::min(number.find('.'), number.size());
  const auto whole = read_exactly<std::int64_t>(number.substr(0, point));
  if (!whole || number.find('e') != std::string_view::npos)
    return unit * as_double({std::string(number), {}});
  const Duration fraction = unit * read_exactly<double>(number.substr(point)).value_or(0);
  return number.starts_with('-') ? unit * *whole - fraction : unit * *whole + fraction;
}

Duration read_duration(std::string_view cell, char decimal, std::string_view column_unit, Duration tick) {
  if (cell == "never") return never;
  if (const auto clock = parse_clock_span(cell)) return *clock;
  const CellAmount amount = read_amount(cell, decimal, column_unit);
  if (amount.unit.data() == column_unit.data() && tick != Duration{}) return times(amount.number, tick);
  if (!amount.unit.empty()) return times(amount.number, seconds(unit_conversion(amount.unit, "s")(1)));
  if (as_double(amount) == 0) return {};
  throw Error("the duration " + in_quotes(cell) + " has no unit",
              R"x(write it in the cell, as in "20 min", or in the header, as in "delay (min)")x");
}

std::optional<bool> read_truth(std::string_view cell) {
  const std::string word = plain_name(cell);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

bool read_boolean(std::string_view cell) {
  if (const auto truth = read_truth(cell)) return *truth;
  const std::string word = plain_name(cell);
  if (word == "yes" || word == "1") return true;
  if (word == "no" || word == "0") return false;
  throw Error(in_quotes(cell) + " is not a bool", "write true or false, yes or no, or 1 or 0");
}

Value read_choice(std::string_view cell, const Type& type) {
  if (type.find(cell) != nullptr) return conform(std::string(cell), type);
  for (const Member& member : type.members) {
    if (plain_name(member.name) == plain_name(cell)) return conform(member.name, type);
  }
  throw Error("unknown choice " + in_quotes(cell), suggest(cell, type.member_names(), "choices"));
}

Value read_untyped(std::string_view cell, char decimal) {
  if (const auto plain = plain_number(cell, decimal)) {
    const auto whole = read_exactly<std::int64_t>(*plain);
    return whole ? Value(*whole) : Value(as_double({*plain, {}}));
  }
  if (const auto [point, comma] = fitting_marks(cell); point || comma) refuse_number(cell, decimal);
  const auto truth = read_truth(cell);
  return truth ? Value(*truth) : Value(std::string(cell));
}

/// Calls `read`, and puts an Error from it at the cell.
template <class Read>
auto at_cell(const Table& table, std::size_t row, std::size_t column, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw InputError(table.problem(row, column, error.message(), error.hint()));
  }
}

}  // namespace

bool Table::is_missing(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  const Missing& missing = columns_[column].missing;
  if (cell.empty() || std::ranges::count(missing.texts, cell) > 0) return true;
  if (missing.numbers.empty()) return false;
  const auto found = number(row, column);
  return found && std::ranges::count(missing.numbers, *found) > 0;
}

std::optional<double> Table::number(std::size_t row, std::size_t column) const {
  return parse_number(text(row, column), decimal_marks_[column]);
}

bool Table::looks_numeric(std::size_t row, std::size_t column) const {
  return is_number_with_either_mark(text(row, column));
}

std::string_view Table::unit_in_cell(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  const auto [front, unit] = split_amount(cell);
  const bool apart = front.size() + unit.size() < cell.size() || unit == "%" || unit.starts_with("°");
  return apart && is_number_with_either_mark(front) && is_written_unit(unit) ? unit : std::string_view();
}

Problem Table::missing_problem(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  return problem(
      row, column, cell.empty() ? "the cell is empty" : in_quotes(cell) + " marks a missing value",
      R"(fill it in, or set `missing` to "skip" or "zero", or in a time series to "hold" or "interpolate")");
}

Value Table::value(std::size_t row, std::size_t column, const Type& type) const {
  std::string_view cell = text(row, column);
  if (is_missing(row, column)) {
    if (type.optional) return {};
    if (type.kind == Kind::string) return "";
    if (columns_[column].missing.fill != Fill::zero) throw InputError(missing_problem(row, column));
    if (type.is_number() && type.kind != Kind::boolean) return conform(0, type);
    cell = "0";
  }
  return at_cell(*this, row, column, [&] { return present_value(cell, column, type); });
}

Duration Table::duration(std::size_t row, std::size_t column, Duration unit) const {
  return at_cell(*this, row, column, [&] {
    if (text(row, column).empty()) throw Error("the cell is empty");
    return read_duration(text(row, column), decimal_marks_[column], columns_[column].unit, unit);
  });
}

Value Table::present_value(std::string_view cell, std::size_t column, const Type& type) const {
  const char decimal = decimal_marks_[column];
  const std::string_view unit = columns_[column].unit;
  if (type.is_any() || type.is_number()) {
    const auto found = parse_number(cell, decimal);
    if (found && is_suspect(*found, column)) throw suspected_mark(*found);
  }
  switch (type.kind) {
    case Kind::none:
      return read_untyped(cell, decimal);
    case Kind::boolean:
      return read_boolean(cell);
    case Kind::integer:
    case Kind::unsigned_integer:
    case Kind::real: {
      const CellAmount amount = read_amount(cell, decimal, unit);
      return read_number(amount, type, amount.unit.data() != unit.data());
    }
    case Kind::duration:
      return read_duration(cell, decimal, unit, {});
    case Kind::string:
    case Kind::bytes:
      return conform(std::string(cell), type);
    case Kind::enumeration:
      return read_choice(cell, type);
    default:
      return conform(parse_json(cell), type);
  }
}

std::vector<Value> Table::records(const Type& type) const {
  struct Source {
    const Member& member;
    std::size_t column;
    CellProblems problems;
  };
  std::vector<Source> sources;
  for (const Member& member : type.members) {
    if (const auto found = find(member.name)) sources.push_back({member, *found, {}});
  }
  std::vector<Value> result;
  result.reserve(rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    std::vector<Field> fields;
    fields.reserve(sources.size());
    for (Source& source : sources) {
      const bool skipped =
          columns_[source.column].missing.fill == Fill::skip && is_missing(row, source.column);
      if (skipped || source.problems.full()) continue;
      source.problems.attempt(
          [&] { fields.push_back({source.member.name, value(row, source.column, source.member.type)}); });
    }
    result.push_back(Value::record(std::move(fields)));
  }
  Problems problems;
  for (const Source& source : sources) source.problems.add_to(problems);
  problems.throw_if_any();
  return result;
}

}  // namespace simweft
