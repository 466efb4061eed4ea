#include "layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"
#include "splitter.hpp"

namespace simweft::tables {
namespace {

constexpr std::size_t sampled_rows = 200;

struct SampleRow {
  std::uint32_t line;
  std::vector<std::string> cells;
};

std::vector<SampleRow> sample_rows(std::string_view text, char separator, std::int64_t from_line) {
  std::vector<SampleRow> rows;
  Splitter splitter(text, separator);
  std::string cells;
  for (std::vector<std::uint32_t> ends; rows.size() < sampled_rows && splitter.next_row(cells, ends);) {
    if (splitter.line() >= from_line) {
      SampleRow& row = rows.emplace_back(SampleRow{splitter.line(), {}});
      for (std::uint32_t start = 0; const std::uint32_t end : ends) {
        // Just past a limit is enough for a refusal.
        if (row.cells.size() > most_columns) break;
        row.cells.push_back(cells.substr(start, std::min<std::size_t>(end - start, most_title_bytes + 1)));
        start = end;
      }
    }
    cells.clear();
    ends.clear();
  }
  return rows;
}

/// How much a row looks like the header, with the weightiest sign first.
struct Likeness {
  std::ptrdiff_t expected_names = 0;
  bool spans_the_rows = false;
  /// Tells the header "date,rain" from a line above it such as "date,2024-01-05".
  bool only_names = false;
  /// The rows that the separator cuts into the same number of cells, if that is more than one.
  std::size_t even_rows = 0;

  friend auto operator<=>(const Likeness&, const Likeness&) = default;
};

std::ptrdiff_t count_expected(const SampleRow& row, std::span<const std::string> expected) {
  std::vector<std::string> stems;
  stems.reserve(row.cells.size());
  for (const std::string& cell : row.cells) stems.push_back(plain_name(split_title(cell).stem));
  return std::ranges::count_if(expected, [&](const std::string& name) {
    return std::ranges::count(stems, plain_name(split_title(name).stem)) > 0;
  });
}

/// The commonest number of cells in a row, the larger of equals, and how many rows have it.
std::pair<std::size_t, std::size_t> usual_width(std::span<const SampleRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const SampleRow& row : rows) ++counts[row.cells.size()];
  std::pair<std::size_t, std::size_t> usual;
  for (const auto& entry : counts) {
    if (entry.second >= usual.second) usual = entry;
  }
  return usual;
}

bool sums_its_column(const Table& table, std::size_t last_row, std::size_t column) {
  double sum = 0;
  double last = 0;
  const bool readable = Problems().attempt({}, [&] {
    for (std::size_t row = 0; row < last_row; ++row) sum += table.number(row, column).value_or(0);
    last = table.number(last_row, column).value_or(0);
  });
  // A spreadsheet sums more digits than it saves.
  return readable && last != 0 && std::abs(sum - last) <= 0.01 * std::abs(last);
}

}  // namespace

Title split_title(std::string_view title) {
  using Brackets = std::pair<std::string_view, std::string_view>;
  for (const auto& [opening, closing] : {Brackets{"(", ")"}, Brackets{"[", "]"}, Brackets{"（", "）"}}) {
    const std::size_t open = title.ends_with(closing) ? title.find(opening) : 0;
    if (open == std::string_view::npos || open == 0) continue;
    title.remove_suffix(closing.size());
    return {trimmed(title.substr(0, open)), trimmed(title.substr(open + opening.size()))};
  }
  return {title, {}};
}

bool ends_with_total(const Table& table) {
  constexpr auto words = std::to_array<std::string_view>(
      {"total", "total:", "totals", "grand_total", "sum", "summe", "gesamt", "합계", "合計", "合计"});
  if (table.rows() < 3) return false;
  const std::size_t last = table.rows() - 1;
  if (std::ranges::count(words, plain_name(table.text(last, 0).substr(0, 20))) == 0) return false;
  for (std::size_t column = 1; column < table.columns().size(); ++column) {
    if (table.looks_numeric(last, column) && sums_its_column(table, last, column)) return true;
  }
  return false;
}

bool is_written_unit(std::string_view text) {
  if (text.empty() || (is_digit(text.front()) && !text.starts_with("1/"))) return false;
  return Problems().attempt({}, [&] { check_unit(text); });
}

std::optional<std::vector<std::string>> units_in_first_row(const Table& table) {
  if (table.rows() < 2) return std::nullopt;
  std::vector<std::string> units(table.columns().size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    std::string_view cell = table.text(0, i);
    if (cell.size() >= 2 && (cell.starts_with('(') || cell.starts_with('[')))
      cell = cell.substr(1, cell.size() - 2);
    if (cell.empty() || cell == "-") continue;
    if (table.looks_numeric(0, i) || is_date(cell)) return std::nullopt;
    std::size_t below = 1;
    while (below + 1 < table.rows() && table.text(below, i).empty()) ++below;
    if (table.looks_numeric(below, i) && is_written_unit(cell)) {
      units[i] = cell;
    } else if (!is_date(table.text(below, i))) {
      return std::nullopt;
    }
  }
  // A lone "A" in the first column is more likely an id than an ampere.
  const bool any =
      std::any_of(units.begin() + 1, units.end(), [](const auto& unit) { return !unit.empty(); });
  return any || units.front().empty() ? std::optional(units) : std::nullopt;
}

Layout find_layout(std::string_view text, const TableFormat& format, std::span<const std::string> expected) {
  Layout best;
  std::optional<Likeness> best_likeness;
  for (const char separator : format.separator ? std::string(1, *format.separator) : ",\t;|") {
    const std::vector<SampleRow> rows = sample_rows(text, separator, format.header_row.value_or(1));
    const auto [width, even_rows] = usual_width(rows);
    for (const SampleRow& row : rows) {
      Likeness likeness{count_expected(row, expected), row.cells.size() >= width, false,
                        width > 1 ? even_rows : 0};
      likeness.only_names =
          likeness.expected_names > 0 &&
          std::ranges::none_of(row.cells, [](const auto& cell) { return is_digit(cell[0]); });
      if (likeness > best_likeness) {
        best = {separator, row.line, row.cells};
        best_likeness = likeness;
      }
      if (format.header_row) break;
    }
  }
  return best;
}

std::vector<Column> name_columns(std::span<const std::string> titles) {
  // Brackets that tell columns apart, as in "temp (min)" and "temp (max)", hold no units.
  std::set<std::string_view> qualified;
  std::map<std::string_view, int> stem_uses;
  for (const std::string& title : titles) {
    const auto [stem, bracketed] = split_title(title);
    if (!bracketed.empty() && !is_written_unit(bracketed)) qualified.insert(stem);
    ++stem_uses[stem];
  }
  std::vector<Column> columns;
  std::map<std::string, int> name_uses;
  for (const std::string& title : titles) {
    const auto [stem, bracketed] = split_title(title);
    const bool has_unit = !bracketed.empty() && !qualified.contains(stem);
    columns.push_back({plain_name(has_unit ? stem : title), title, std::string(has_unit ? bracketed : "")});
    ++name_uses[columns.back().name];
  }
  for (Column& column : columns) {
    if (name_uses[column.name] == 1) continue;
    const std::string_view stem = split_title(column.title).stem;
    column.name = stem_uses[stem] == 1 ? std::string(stem) : column.title;
  }
  return columns;
}

}  // namespace simweft::tables
