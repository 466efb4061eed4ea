#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/tables/table.hpp"

namespace simweft::table_simulator {

/// What happens to rows that share a time.
SIMWEFT_ENUM(Repeated, all, first, last)

/// The keys that say when a table's rows are sent.
struct TimeKeys {
  explicit TimeKeys(Section& section);

  std::vector<std::string> columns;
  Location at;
  /// What a bare number counts; zero if the key is absent.
  Duration unit;
  /// The date from which they count, if not from time 0.
  std::optional<Date> origin;
  std::optional<Repeated> repeated;
};

/// The rows of a table in the order of their times.
struct Timeline {
  /// Throws an InputError for bad cells. `columns` hold the time.
  Timeline(const Table& table, std::span<const std::size_t> columns, const TimeKeys& keys);

  /// The date at which `times` count 0, if the table has dates.
  std::optional<Date> origin;
  std::vector<Time> times;
  /// For each time, its row in the table.
  std::vector<std::uint32_t> rows;
  /// The usual gap between rows, if they are evenly spaced.
  std::optional<Duration> spacing;
};

/// How long after `from` it is at `to`, or an Error past 292 years.
Duration time_between(Date from, Date to);
/// The reverse.
Date date_after(Date from, Duration span);

}  // namespace simweft::table_simulator
