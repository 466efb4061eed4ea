#include "simweft/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <new>
#include <numeric>

namespace simweft {
namespace {

std::string with_place(const Problem& problem) {
  const Location& at = problem.at;
  std::string text = at.file.str();
  if (at.line != 0) text += fmt::format(":{}", at.line);
  if (at.line != 0 && at.column != 0) text += fmt::format(":{}", at.column);
  return text.empty() ? problem.message : text + ": " + problem.message;
}

std::string with_hint(const std::string& message, const std::string& hint) {
  return hint.empty() ? message : message + "\n  hint: " + hint;
}

std::string as_lines(const std::vector<Problem>& problems) {
  constexpr std::size_t most_listed = 100;
  std::string text;
  for (const Problem& problem : std::span(problems).first(std::min(problems.size(), most_listed))) {
    text += (text.empty() ? "" : "\n") + to_string(problem);
  }
  if (problems.size() > most_listed) text += fmt::format("\nand {} more", problems.size() - most_listed);
  return text;
}

/// Edits that turn one name into the other, where a swap of neighbours is one and letter case is free.
std::size_t distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::shared_ptr<const std::string> FileName::share(std::string text) {
  return std::make_shared<const std::string>(std::move(text));
}

const std::string& FileName::str() const {
  static const std::string none;
  return text_ ? *text_ : none;
}

std::string to_string(const Problem& problem) { return with_hint(with_place(problem), problem.hint); }

Error::Error(std::string message, std::string hint)
    : message_(std::move(message)), hint_(std::move(hint)), text_(with_hint(message_, hint_)) {}

InputError::InputError(Problem problem)
    : Error(with_place(problem), problem.hint), problems_{std::move(problem)} {}

InputError::InputError(std::vector<Problem> problems)
    : Error(as_lines(problems)), problems_(std::move(problems)) {}

ParameterError::ParameterError(std::string parameter, const std::string& message)
    : Error(fmt::format("`{}` {}", parameter, message)), parameter_(std::move(parameter)) {}

RunError::RunError(std::string source, Tag tag, std::string cause, std::string hint)
    : Error(fmt::format("{}{}at {}: {}", source, source.empty() ? "" : " ", to_string(tag), cause),
            std::move(hint)),
      source_(std::move(source)),
      tag_(tag),
      cause_(std::move(cause)) {}

RunError current_run_error(std::string_view source, Tag tag) {
  const std::string name(source);
  try {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const RunError& error) {
    return error;
  } catch (const Error& error) {
    return {name, tag, error.message(), error.hint()};
  } catch (const std::bad_alloc&) {
    return {name, tag, "out of memory"};
  } catch (const std::exception& error) {
    return {name, tag, error.what()};
  } catch (...) {
    return {name, tag, "threw something that is not a std::exception"};
  }
}

void Problems::add(Location at, std::string message, std::string hint) {
  if (!list_.empty() && muted_.contains(at)) {
    ++unlisted_;
  } else {
    list_.push_back({std::move(at), std::move(message), std::move(hint)});
  }
}

void Problems::add_current(const Location& at) {
  try {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    for (const Problem& problem : error.problems()) {
      add(problem.at.file.empty() ? at : problem.at, problem.message, problem.hint);
    }
  } catch (const Error& error) {
    add(at, error.message(), error.hint());
  }
}

void Problems::throw_if_any() const {
  if (list_.empty()) return;
  std::vector<Problem> sorted = list_;
  std::ranges::sort(sorted, {}, [](const Problem& problem) { return std::tie(problem.at, problem.message); });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  throw InputError(std::move(sorted));
}

std::optional<std::string> nearest(std::string_view unknown, std::span<const std::string> known) {
  constexpr std::size_t longest = 200;
  std::optional<std::string> best;
  std::size_t least = unknown.size() / 3 + 2;
  for (const std::string& name : known) {
    if (std::max(name.size(), unknown.size()) > longest) continue;
    const std::size_t edits = distance(unknown, name);
    if (edits < least && edits < name.size()) std::tie(best, least) = std::pair(name, edits);
  }
  return best;
}

std::string suggest(std::string_view unknown, std::span<const std::string> known, std::string_view plural) {
  if (known.empty()) return fmt::format("there are no {}", plural);
  if (const auto meant = nearest(unknown, known)) return fmt::format("did you mean `{}`?", *meant);
  const auto is_in_full = [end = fmt::format(".{}", unknown)](const std::string& name) {
    return name.ends_with(end);
  };
  if (std::ranges::count_if(known, is_in_full) == 1)
    return fmt::format("did you mean `{}`?", *std::ranges::find_if(known, is_in_full));
  constexpr std::size_t shown = 20;
  return fmt::format("{}: {}{}", plural, fmt::join(known.first(std::min(known.size(), shown)), ", "),
                     known.size() > shown ? ", …" : "");
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::size_t size = std::min(text.size(), longest);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  return fmt::format("{:?}{}", text.substr(0, size), size < text.size() ? "…" : "");
}

}  // namespace simweft
