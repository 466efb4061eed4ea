#include "command.hpp"

#include <fmt/format.h>

#include <charconv>

#include "simweft/core/error.hpp"

namespace simweft::cli {

std::vector<std::string> Arguments::all(const std::string& name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(all(name).back()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  const auto given = text(name);
  return given ? std::optional(whole_number(name, *given, least, most)) : std::nullopt;
}

std::int64_t whole_number(const std::string& flag, const std::string& text, std::int64_t least,
                          std::int64_t most) {
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, number);
  if (read.ec == std::errc{} && read.ptr == end && number >= least && number <= most) return number;
  throw InputError({{flag},
                    fmt::format("expected a whole number from {}{}, but got {}", least,
                                most == INT64_MAX ? " up" : fmt::format(" to {}", most), in_quotes(text))});
}

}  // namespace simweft::cli
