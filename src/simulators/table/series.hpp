#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "timeline.hpp"

namespace simweft::table_simulator {

/// What the scenario says of one column.
struct ColumnKeys {
  std::optional<Kind> kind;
  std::optional<std::string> unit;
};

/// One column along a timeline: what its port sends.
class Series {
 public:
  Series(const Table& table, std::size_t column, const Timeline& line, const ColumnKeys& keys);

  const Type& type() const { return type_; }
  /// Of the cells that cannot be read, or look like marks. They matter only if the run uses the port.
  const CellProblems& problems() const { return problems_; }

  /// What is sent at that position of the timeline; none for nothing.
  Value operator[](std::size_t position) const {
    const double cell = cells_[position];
    if (std::isnan(cell)) return {};
    switch (type_.kind) {
      case Kind::real:
        return cell;
      case Kind::integer:
        return static_cast<std::int64_t>(cell);
      case Kind::boolean:
        return cell != 0;
      default:
        return labels_.c_str() + static_cast<std::size_t>(cell);
    }
  }

 private:
  void read_cells(const Table& table, std::size_t column, const Timeline& line);
  double read_number(const Table& table, std::size_t row, std::size_t column);
  void fill(const Table& table, std::size_t column, const Timeline& line);
  void interpolate(std::size_t before, std::size_t after, const Timeline& line);

  Type type_;
  /// Numbers, or positions in `labels_`; NaN for nothing.
  std::vector<double> cells_;
  /// Texts end to end, each with a NUL after it. The first is empty, so that 0 is the zero of every type.
  std::string labels_{'\0'};
  CellProblems problems_;
};

}  // namespace simweft::table_simulator
