#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simweft::tables {

/// Cuts CSV text into rows and cells. Lines end with LF, CRLF or CR.
class Splitter {
 public:
  Splitter(std::string_view text, char separator);

  /// Appends each cell of the next row that is not empty to `cells`, and where it ends there to `ends`. Empty
  /// cells at the end of the row are left out. Returns false at the end of the text.
  bool next_row(std::string& cells, std::vector<std::uint32_t>& ends);

  /// The line on which the latest row starts.
  std::uint32_t line() const { return row_line_; }
  /// Whether a quote in the latest row is never closed, and so swallows the rows below.
  bool has_stray_quote() const { return stray_quote_; }

 private:
  bool at(char c) const { return position_ < text_.size() && text_[position_] == c; }
  void skip_blanks();
  std::string_view take_bare_text();
  void take_quoted(std::string& cells);
  bool take_separator();

  std::string_view text_;
  char separator_;
  std::array<bool, 256> ends_cell_{};
  std::size_t position_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t row_line_ = 0;
  bool stray_quote_ = false;
};

}  // namespace simweft::tables
