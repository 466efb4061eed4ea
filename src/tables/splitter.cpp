#include "splitter.hpp"

#include <algorithm>

#include "simweft/core/text.hpp"

namespace simweft::tables {
namespace {

/// Whether the byte starts a character from U+0300 on. Text without one is composed already.
bool may_compose(char byte) { return static_cast<unsigned char>(byte) >= 0xcc; }

}  // namespace

Splitter::Splitter(std::string_view text, char separator) : text_(text), separator_(separator) {
  for (const char c : {separator, '\n', '\r'}) ends_cell_[static_cast<unsigned char>(c)] = true;
  if (separator == ' ') ends_cell_['\t'] = true;
}

bool Splitter::next_row(std::string& cells, std::vector<std::uint32_t>& ends) {
  const std::size_t before = ends.size();
  while (position_ < text_.size()) {
    row_line_ = line_;
    stray_quote_ = false;
    std::size_t filled = before;
    do {
      const std::size_t start = cells.size();
      skip_blanks();
      if (at('"')) {
        take_quoted(cells);
      } else {
        cells += trimmed(take_bare_text());
      }
      if (std::any_of(cells.begin() + static_cast<std::ptrdiff_t>(start), cells.end(), may_compose))
        cells.replace(start, std::string::npos, composed(cells.substr(start)));
      ends.push_back(static_cast<std::uint32_t>(cells.size()));
      if (cells.size() > start) filled = ends.size();
    } while (take_separator());
    ends.resize(filled);
    if (filled > before) return true;
  }
  return false;
}

void Splitter::skip_blanks() {
  while (at(' ') || (at('\t') && separator_ != '\t')) ++position_;
}

std::string_view Splitter::take_bare_text() {
  const std::size_t start = position_;
  std::size_t end = start;
  while (end < text_.size() && !ends_cell_[static_cast<unsigned char>(text_[end])]) ++end;
  position_ = end;
  return {text_.data() + start, end - start};
}

void Splitter::take_quoted(std::string& cells) {
  const std::size_t start = ++position_;
  std::size_t close = text_.find('"', start);
  while (close != std::string_view::npos && text_.substr(close + 1).starts_with('"')) {
    close = text_.find('"', close + 2);
  }
  const std::string_view inside = text_.substr(start, close - start);
  position_ = std::min(start + inside.size() + 1, text_.size());
  line_ += static_cast<std::uint32_t>(std::ranges::count(inside, '\n'));
  const std::string_view content = trimmed(inside);
  for (std::size_t i = 0; i < content.size(); i += content[i] == '"' ? 2 : 1) {
    if (content[i] != '\r') cells += content[i];
  }
  const std::string_view after = take_bare_text();
  if (!trimmed(after).empty()) cells += after;
  stray_quote_ = stray_quote_ || close == std::string_view::npos ||
                 (!trimmed(after).empty() && inside.find_first_of("\r\n") != std::string_view::npos);
}

/// Steps over whatever ends a cell, and returns whether the row goes on.
bool Splitter::take_separator() {
  if (position_ == text_.size()) return false;
  const char end = text_[position_++];
  if (end != '\r' && end != '\n') return true;
  if (end == '\r' && at('\n')) ++position_;
  ++line_;
  return false;
}

}  // namespace simweft::tables
