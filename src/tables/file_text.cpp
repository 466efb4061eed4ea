#include "simweft/tables/file_text.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "simweft/core/error.hpp"

namespace simweft::tables {
namespace {

/// Positions in the text have 32 bits, and decoding may triple its size.
constexpr std::uintmax_t most_table_bytes = 1 << 30;

constexpr const char* encoding_hint =
    R"(save it as "CSV UTF-8", or name its encoding: encoding = "CP949", "CP1252", "UTF-16"…)";

std::string read_bytes(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > most_table_bytes) {
    throw InputError(Problem{{path}, "the table is larger than the limit of 1 GiB", "split it into several"});
  }
  std::string bytes(error ? 0 : size, '\0');
  if (error || !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(Problem{{path}, "cannot read the file"});
  }
  return bytes;
}

std::string decoded(std::string& bytes, const std::string& encoding, const std::string& path) {
  const iconv_t converter = ::iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(Problem{{path}, "unknown `encoding` " + in_quotes(encoding), "`iconv -l` lists them"});
  }
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  ::iconv(converter, &in, &in_left, &out, &out_left);
  ::iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left == 0) return text;
  const auto line = static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1);
  throw InputError(Problem{{path, line}, fmt::format("the text is not {}", encoding), encoding_hint});
}

}  // namespace

std::string read_table_text(const std::string& path, const std::string& encoding) {
  std::string text = read_bytes(path);
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(Problem{
        {path}, "this is a workbook or an archive, not a CSV file", R"(save the sheet as "CSV UTF-8")"});
  }
  if (!encoding.empty() || !simdjson::validate_utf8(text)) {
    text = decoded(text, encoding.empty() ? "UTF-8" : encoding, path);
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        Problem{{path}, "the file holds NUL bytes, so it is not text in this encoding", encoding_hint});
  }
  constexpr std::string_view byte_order_mark = "\ufeff";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

}  // namespace simweft::tables
