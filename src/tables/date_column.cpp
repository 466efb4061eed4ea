#include <fmt/format.h>

#include <algorithm>

#include "dates.hpp"
#include "simweft/tables/table.hpp"

// How the rows of a column settle the order of day, month and year.

namespace simweft {
namespace {

using namespace tables;

constexpr const char* date_hint = "write it like 2012-01-31 or 2012-01-31 06:30, in a year from 1678 to 2261";

const std::string& order_name(DateOrder order) {
  return names_of<DateOrder>()[static_cast<std::size_t>(order)];
}

/// What comes of reading the rows that need an order in one of the orders.
struct OrderTrial {
  DateOrder order;
  std::size_t failures = 0;
  Date first = Date::max();
  Date last = Date::min();

  double years() const {
    const auto days = [](Date date) { return std::chrono::floor<std::chrono::days>(date); };
    return static_cast<double>((days(last) - days(first)).count()) / 365;
  }
};

class DateCells {
 public:
  DateCells(const Table& table, std::span<const std::size_t> columns) : table_(table), columns_(columns) {}

  /// Valid until the next call.
  std::string_view text(std::size_t row) {
    if (columns_.size() == 1) return table_.text(row, columns_.front());
    joined_.clear();
    for (const std::size_t column : columns_) {
      if (table_.text(row, column).empty()) return {};
      joined_.append(joined_.empty() ? "" : " ").append(table_.text(row, column));
    }
    return joined_;
  }

  /// The order that the most rows fit. Throws an InputError if several do and they give different dates.
  DateOrder settle_order() {
    const std::vector<OrderTrial> best = best_trials();
    for (std::size_t row = 0; best.size() > 1 && row < table_.rows(); ++row) {
      const WrittenDate written(text(row));
      if (!written.needs_order()) continue;
      const auto one = written.in_order(best.front().order);
      for (const OrderTrial& trial : best) {
        const auto other = written.in_order(trial.order);
        if (one && other && one != other) refuse(row, best);
      }
    }
    return best.front().order;
  }

 private:
  std::vector<OrderTrial> best_trials() {
    std::vector<OrderTrial> trials{{DateOrder::dmy}, {DateOrder::mdy}, {DateOrder::ymd}};
    bool all_dotted = true;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const WrittenDate written(text(row));
      if (!written.needs_order()) continue;
      all_dotted = all_dotted && written.is_dotted();
      for (OrderTrial& trial : trials) {
        if (const auto date = written.in_order(trial.order)) {
          trial.first = std::min(trial.first, *date);
          trial.last = std::max(trial.last, *date);
        } else {
          ++trial.failures;
        }
      }
    }
    const std::size_t fewest = std::ranges::min(trials, {}, &OrderTrial::failures).failures;
    std::erase_if(trials, [&](const OrderTrial& trial) { return trial.failures > fewest; });
    if (all_dotted && trials.front().order == DateOrder::dmy) {
      std::erase_if(trials, [](const OrderTrial& trial) { return trial.order == DateOrder::mdy; });
    }
    // Nearly every dd/mm/yy is also a yy/mm/dd. Days that are misread as years run through a generation.
    if (trials.size() > 1 && trials.back().order == DateOrder::ymd && trials.back().years() > 25 &&
        trials.front().years() < trials.back().years() / 2) {
      trials.pop_back();
    }
    return trials;
  }

  [[noreturn]] void refuse(std::size_t row, std::span<const OrderTrial> trials) {
    const WrittenDate written(text(row));
    std::vector<std::string> readings;
    for (const OrderTrial& trial : trials) {
      if (const auto date = written.in_order(trial.order)) {
        readings.push_back(fmt::format("{:?} for {}", order_name(trial.order), to_string(*date)));
      }
    }
    throw InputError(table_.problem(row, columns_.front(),
                                    in_quotes(text(row)) + " is ambiguous, and no row settles it",
                                    fmt::format("set `date_order` to {}", fmt::join(readings, " or "))));
  }

  const Table& table_;
  std::span<const std::size_t> columns_;
  std::string joined_;
};

}  // namespace

bool is_date(std::string_view text) {
  const WrittenDate written(text);
  return written.in_order(DateOrder::dmy) || written.in_order(DateOrder::mdy) ||
         written.in_order(DateOrder::ymd);
}

Date parse_date(std::string_view text) {
  const WrittenDate written(text);
  const auto date = written.needs_order() ? std::nullopt : written.in_order(DateOrder::dmy);
  if (!date) throw Error(in_quotes(text) + " is not a date", date_hint);
  return *date;
}

std::vector<Date> Table::dates(std::span<const std::size_t> columns) const {
  DateCells cells(*this, columns);
  std::optional<DateOrder> order = date_order_;
  std::vector<Date> result(rows());
  CellProblems bad_cells;
  for (std::size_t row = 0; row < rows() && !bad_cells.full(); ++row) {
    const WrittenDate written(cells.text(row));
    if (!order && written.needs_order()) order = cells.settle_order();
    const DateOrder used = order.value_or(DateOrder::dmy);
    if (const auto date = written.in_order(used)) {
      result[row] = *date;
    } else if (cells.text(row).empty()) {
      bad_cells.add(problem(row, columns.front(), "the date is empty"));
    } else if (written.needs_order()) {
      bad_cells.add(problem(
          row, columns.front(),
          fmt::format("{} is not a date in the order {}", in_quotes(cells.text(row)), order_name(used)),
          "write all dates in one order; the key `date_order` says which"));
    } else {
      bad_cells.add(problem(row, columns.front(), in_quotes(cells.text(row)) + " is not a date", date_hint));
    }
  }
  Problems problems;
  bad_cells.add_to(problems);
  problems.throw_if_any();
  return result;
}

}  // namespace simweft
