#include "simweft/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout.hpp"
#include "numbers.hpp"
#include "simweft/core/text.hpp"
#include "simweft/tables/file_text.hpp"
#include "splitter.hpp"

namespace simweft {
namespace {

using namespace tables;

/// What a column's cells say about its decimal mark.
struct MarkVotes {
  int point = 0;
  int comma = 0;
  /// The mark in a cell such as "1.234", which fits either reading.
  char undecided = 0;

  char winner() const { return point + comma == 0 ? '\0' : point >= comma ? '.' : ','; }
};

MarkVotes count_votes(const Table& table, std::size_t column) {
  constexpr int enough = 25;
  MarkVotes votes;
  for (std::size_t row = 0; row < table.rows() && votes.point + votes.comma < enough; ++row) {
    const std::string_view cell = table.text(row, column);
    const auto [point, comma] = fitting_marks(cell);
    if (point && comma) {
      votes.undecided = cell[cell.find_first_of(".,")];
    } else if (point || comma) {
      ++(point ? votes.point : votes.comma);
    }
  }
  return votes;
}

}  // namespace

Table::Table(const std::string& path, const TableFormat& format, std::span<const std::string> expected)
    : path_(path), date_order_(format.date_order), not_missing_(format.not_missing) {
  const std::string text = read_table_text(path_, format.encoding);
  const Layout layout = find_layout(text, format, expected);
  header_line_ = layout.header_line;
  if (header_line_ == 0) {
    throw InputError(
        Problem{{path_}, format.header_row ? "`header_row` is past the end" : "the file is empty"});
  }
  if (layout.titles.size() > most_columns) {
    throw InputError(Problem{header_at(), fmt::format("a table has at most {} columns", most_columns)});
  }
  if (std::ranges::any_of(layout.titles, [](const auto& title) { return title.size() > most_title_bytes; })) {
    throw InputError(
        Problem{header_at(), fmt::format("a column's header has at most {} bytes", most_title_bytes)});
  }
  columns_ = name_columns(layout.titles);
  split(text, layout.separator);
  take_units_row();
  settle_decimal_marks(format.decimal, layout.separator);

  for (Column& each : columns_) each.missing = format.missing;
  Problems problems;
  for (const auto& entry : format.missing_by_column) {
    problems.attempt(entry.at, [&] { columns_[column(entry.column)].missing = entry.missing; });
  }
  survey_marks();
  if (ends_with_total(*this)) {
    problems.add(at(rows() - 1), "this row is a total of those above, and would be read as data",
                 "delete it");
  }
  problems.throw_if_any();
}

void Table::split(std::string_view text, char separator) {
  Splitter splitter(text, separator);
  CellProblems bad_rows;
  cells_.reserve(text.size());
  starts_ = {0};
  std::uint32_t first = 0;
  while (!bad_rows.full() && splitter.next_row(cells_, starts_)) {
    const std::size_t width = starts_.size() - 1 - first;
    const std::string_view content = std::string_view(cells_).substr(starts_[first]);
    const bool is_comment =
        width == 1 && ((columns_.size() > 1 && content.starts_with("# ")) || content == "```");
    if (splitter.has_stray_quote()) {
      bad_rows.add({{path_, splitter.line()},
                    "a quote that opens a cell in this row is not closed",
                    "inside a quoted cell, write a quote twice"});
    } else if (splitter.line() <= header_line_ || is_comment) {
      cells_.resize(starts_[first]);
      starts_.resize(first + 1);
    } else if (width > columns_.size()) {
      bad_rows.add(
          {{path_, splitter.line()},
           fmt::format("row {} has {} cells, but the header in row {} has {}", splitter.line(), width,
                       header_line_, columns_.size()),
           fmt::format("put quotes around a cell that holds {:?}, or set `separator` or `header_row`",
                       separator)});
    } else {
      rows_.push_back({first, splitter.line()});
    }
    first = static_cast<std::uint32_t>(starts_.size() - 1);
  }
  rows_.push_back({first, 0});
  Problems problems;
  bad_rows.add_to(problems);
  problems.throw_if_any();
}

void Table::take_units_row() {
  const auto units = units_in_first_row(*this);
  if (!units) return;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!(*units)[i].empty()) columns_[i].unit = (*units)[i];
  }
  rows_.erase(rows_.begin());
}

// A column's own cells decide. Where they all fit both readings, the other columns and the custom of the
// separator do, unless they disagree.
void Table::settle_decimal_marks(std::optional<char> given, char separator) {
  decimal_marks_.assign(columns_.size(), given.value_or(0));
  if (given) return;
  std::vector<MarkVotes> votes(columns_.size());
  for (std::size_t i = 0; i < votes.size(); ++i) votes[i] = count_votes(*this, i);
  const bool any_point = std::ranges::count(votes, '.', &MarkVotes::winner) > 0;
  const bool any_comma = std::ranges::count(votes, ',', &MarkVotes::winner) > 0;
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const bool point = any_point || (separator == ',' && votes[i].undecided != ',');
    const bool comma = any_comma || (separator == ';' && votes[i].undecided != '.');
    const char others = point == comma ? '\0' : point ? '.' : ',';
    decimal_marks_[i] = votes[i].winner() != 0 ? votes[i].winner() : others;
  }
}

void Table::survey_marks() {
  surveys_.resize(columns_.size());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t i = 0, width = rows_[row + 1].first_cell - rows_[row].first_cell; i < width; ++i) {
      const auto number = parse_number(text(row, i), decimal_marks_[i]);
      if (number && std::ranges::count(columns_[i].missing.numbers, *number) == 0) surveys_[i].add(*number);
    }
  }
}

bool Table::is_suspect(double number, std::size_t column) const {
  return surveys_[column].suspects(number) && std::ranges::count(not_missing_, number) == 0 &&
         std::ranges::count(columns_[column].missing.numbers, number) == 0;
}

std::vector<std::string> Table::column_names() const {
  std::vector<std::string> names;
  for (const Column& each : columns_) {
    if (!each.name.empty()) names.push_back(each.name);
  }
  return names;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  const std::string plain = plain_name(name);
  if (plain.empty()) return std::nullopt;
  const auto only = [&](auto fits) -> std::optional<std::size_t> {
    const auto found = std::ranges::find_if(columns_, fits);
    if (found == columns_.end()) return std::nullopt;
    if (std::any_of(found + 1, columns_.end(), fits)) {
      throw InputError(Problem{header_at(), fmt::format("several columns are called `{}`", name),
                               "give each a name of its own"});
    }
    return found - columns_.begin();
  };
  if (const auto exact = only([&](const Column& c) { return c.name == name; })) return exact;
  const auto found =
      only([&](const Column& c) { return plain_name(c.name) == plain || plain_name(c.title) == plain; });
  if (found) return found;
  // To pass over "STOCK (KG)" would leave an optional `stock` at its default without a word.
  for (const Column& each : columns_) {
    const auto [stem, bracketed] = split_title(each.title);
    if (bracketed.empty() || plain_name(stem) != plain || is_written_unit(bracketed)) continue;
    throw InputError(Problem{
        header_at(),
        fmt::format("the column {} looks like `{}`, but {} is not a unit", in_quotes(each.title), name,
                    in_quotes(bracketed)),
        "letter case matters in a unit, as in kg or mm/d; if it is no unit, take it out of its brackets"});
  }
  return std::nullopt;
}

std::size_t Table::column(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw Error(fmt::format("the header at {}:{} has no column `{}`", path(), header_line_, name),
              suggest(name, column_names(), "columns"));
}

std::string_view Table::text(std::size_t row, std::size_t column) const {
  const std::size_t cell = rows_[row].first_cell + column;
  if (cell >= rows_[row + 1].first_cell) return {};
  return {cells_.data() + starts_[cell], starts_[cell + 1] - starts_[cell]};
}

Location Table::at(std::size_t row, std::size_t column) const {
  return {path_, rows_[row].line, static_cast<std::uint32_t>(column + 1)};
}

Problem Table::problem(std::size_t row, std::size_t column, const std::string& message,
                       std::string hint) const {
  return {at(row, column),
          fmt::format("row {}, column `{}`: {}", rows_[row].line, columns_[column].name, message),
          std::move(hint)};
}

void CellProblems::add(Problem problem) {
  constexpr std::size_t most_shown = 10;
  if (shown_.size() < most_shown) {
    shown_.push_back(std::move(problem));
  } else if (!more_) {
    shown_.push_back({std::move(problem.at), "further problems of this kind are not listed", {}});
    more_ = true;
  }
}

void CellProblems::add_to(Problems& problems) const {
  for (const auto& [at, message, hint] : shown_) problems.add(at, message, hint);
}

}  // namespace simweft
