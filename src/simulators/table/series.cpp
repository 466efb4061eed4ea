#include "series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"

namespace simweft::table_simulator {
namespace {

constexpr double nothing = std::numeric_limits<double>::quiet_NaN();

/// Past 2^53, a double cannot tell whole numbers apart.
bool is_exact_whole(double number) { return std::abs(number) < 0x1p53 && number == std::trunc(number); }

/// One number makes a column numeric, so that a bad cell is never a reason to take it for text.
Kind kind_of_cells(const Table& table, std::size_t column) {
  bool all_truths = true;
  bool any_cell = false;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.is_missing(row, column)) continue;
    if (table.looks_numeric(row, column)) return Kind::real;
    any_cell = true;
    if (!all_truths) continue;
    const std::string word = plain_name(table.text(row, column));
    all_truths = word == "true" || word == "false";
  }
  return !any_cell ? Kind::real : all_truths ? Kind::boolean : Kind::string;
}

/// The unit that the first cell has beside its number, if any.
std::string unit_of_cells(const Table& table, std::size_t column) {
  std::size_t row = 0;
  while (row < table.rows() && table.is_missing(row, column)) ++row;
  return std::string(row < table.rows() ? table.unit_in_cell(row, column) : "");
}

/// From the header's unit to the declared one; nothing for decibels, which no factor converts. Throws an
/// Error if the two cannot mean the same.
std::optional<UnitConversion> header_conversion(const std::string& header, const std::string& declared,
                                                const Timeline& line) {
  constexpr Duration shortest_month = 28 * 24h;
  if (header.empty() || declared.empty()) return UnitConversion{};
  std::vector<std::string> readings{header};
  if (header == "C" || header == "F") readings.push_back("deg" + header);
  // The word in "temp (min)" is no unit.
  if (header == "min") readings.push_back(declared);
  // A rate, such as the mm/d of daily rows, gives the amount of each row, and the other way round.
  if (line.spacing && *line.spacing < shortest_month) {
    for (const char sign : {'.', '/'})
      readings.push_back(fmt::format("({}){}({} s)", header, sign, line.spacing->seconds()));
  }
  UnitConversion conversion;
  for (const std::string& reading : readings) {
    if (Problems().attempt({}, [&] { conversion = unit_conversion(reading, declared); })) return conversion;
  }
  convert_amount(1, header, declared);
  return std::nullopt;
}

}  // namespace

Series::Series(const Table& table, std::size_t column, const Timeline& line, const ColumnKeys& keys)
    : cells_(line.rows.size(), nothing) {
  const Column& header = table.columns()[column];
  type_.unit = keys.unit.value_or(header.unit);
  const Kind found = type_.unit.empty() ? kind_of_cells(table, column) : Kind::real;
  if (found == Kind::string && !keys.unit) type_.unit = unit_of_cells(table, column);
  type_.kind = keys.kind.value_or(type_.unit.empty() ? found : Kind::real);
  if (type_.kind == Kind::boolean || type_.kind == Kind::string) type_.unit.clear();
  read_cells(table, column, line);
  fill(table, column, line);
  const auto is_whole = [](double cell) { return std::isnan(cell) || is_exact_whole(cell); };
  const bool may_be_int = !keys.kind && type_ == Type{Kind::real} && header.missing.fill != Fill::interpolate;
  if (may_be_int && std::ranges::all_of(cells_, is_whole)) type_.kind = Kind::integer;
}

void Series::read_cells(const Table& table, std::size_t column, const Timeline& line) {
  const Column& header = table.columns()[column];
  std::optional<UnitConversion> convert;
  try {
    convert = header_conversion(header.unit, type_.unit, line);
  } catch (const Error& error) {
    return problems_.add({table.header_at(),
                          fmt::format("the header {} does not fit the {} in `units`: {}",
                                      in_quotes(header.title), type_.unit, error.message()),
                          "correct one of them, or take the brackets out of the header"});
  }
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::size_t row = line.rows[i];
    if (table.is_missing(row, column)) continue;
    if (type_.kind == Kind::string) {
      cells_[i] = static_cast<double>(labels_.size());
      labels_.append(table.text(row, column)) += '\0';
      continue;
    }
    const auto number = type_.kind == Kind::boolean || !convert ? std::nullopt : table.number(row, column);
    if (number && (type_.kind == Kind::real || is_exact_whole((*convert)(*number)))) {
      cells_[i] = (*convert)(*number);
      // This notes the problem. A column that is only recorded still shows what the file says.
      if (table.is_suspect(*number, column) && !problems_.full()) read_number(table, row, column);
    } else if (!problems_.full()) {
      cells_[i] = read_number(table, row, column);
    }
  }
}

/// The slow way, which reads units in cells and tells what is wrong.
double Series::read_number(const Table& table, std::size_t row, std::size_t column) {
  double result = nothing;
  problems_.attempt([&] {
    const double number = table.value(row, column, type_).number();
    if (type_.kind == Kind::integer && !is_exact_whole(number)) {
      throw InputError(table.problem(row, column, "the whole numbers of a time series must be below 2^53",
                                     "if they are labels, give the column the type \"string\" in `types`"));
    }
    result = number;
  });
  return result;
}

void Series::fill(const Table& table, std::size_t column, const Timeline& line) {
  std::optional<Fill> rule = table.columns()[column].missing.fill;
  // Only floats have values between two others.
  if (rule == Fill::interpolate && type_.kind != Kind::real) rule = Fill::hold;
  std::optional<std::size_t> known;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (!std::isnan(cells_[i])) {
      if (rule == Fill::interpolate && known) interpolate(*known, i, line);
      known = i;
    } else if (rule == Fill::zero && table.is_missing(line.rows[i], column)) {
      cells_[i] = 0;
    } else if (rule == Fill::hold && known) {
      cells_[i] = cells_[*known];
    }
  }
  for (std::size_t i = 0; rule != Fill::skip && i < cells_.size() && !problems_.full(); ++i) {
    const std::size_t row = line.rows[i];
    if (!std::isnan(cells_[i]) || !table.is_missing(row, column)) continue;
    problems_.add(
        !rule ? table.missing_problem(row, column)
              : table.problem(row, column,
                              fmt::format("the cell is missing, and `missing` has no {} value to go by",
                                          known && *known < i ? "later" : "earlier"),
                              R"(fill it in, remove the row, or use "skip")"));
  }
}

void Series::interpolate(std::size_t before, std::size_t after, const Timeline& line) {
  const auto since = [&](std::size_t i) { return (line.times[i] - line.times[before]).seconds(); };
  for (std::size_t i = before + 1; i < after; ++i) {
    const double share = since(after) == 0 ? 0 : since(i) / since(after);
    cells_[i] = std::lerp(cells_[before], cells_[after], share);
  }
}

}  // namespace simweft::table_simulator
