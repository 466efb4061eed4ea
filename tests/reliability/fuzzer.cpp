#include "fuzzer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft::test {
namespace {

// clang-format off
constexpr auto edge_numbers = std::to_array<std::string_view>({
    "0", "-1", "1", "2", "0.5", "-0.0", "255", "65536", "2147483648", "4294967295", "4294967296",
    "9007199254740993", "9223372036854775807", "-9223372036854775808", "18446744073709551615",
    "99999999999999999999999", "1e308", "1e-320", "1e999", "nan", "inf"});
constexpr auto edge_words = std::to_array<std::string_view>({
    "\"", "\"\"", "[]", "{}", "[", "]", "{", "(", ")", ",", ";", ".", "..", "-", "^", "/", "*", "$", "${", "\\",
    "\n", "\r", "\t", " ", "null", "true", "never", "\xef\xbb\xbf", "\xc2\xa0", "\xc3", "\xff\xff\xff\xff",
    "\x7f\xff\xff\xff", "\xff\xff\xff\xff\xff\xff\xff\xff\x7f", {"\0\0\0\0", 4}});
// clang-format on

std::uint64_t from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 1 : std::stoull(text);
}

class Mutator {
 public:
  Mutator(const std::vector<std::string>& samples, std::uint64_t seed) : samples_(samples), random_(seed) {}

  std::string next() {
    std::string text = one_of(samples_);
    // Mostly one change, since an input that is refused at once reaches little of the code.
    do {
      change(text);
    } while (below(3) == 0);
    return text;
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  template <class Choices>
  const typename Choices::value_type& one_of(const Choices& choices) {
    return choices[below(choices.size())];
  }

  /// The position and length of the next run of digits, or of the next text in quotes.
  static std::pair<std::size_t, std::size_t> digits(const std::string& text, std::size_t from) {
    const std::size_t start = std::min(text.find_first_of("0123456789", from), text.size());
    return {start, text.find_first_not_of("0123456789.", start) - start};
  }
  static std::pair<std::size_t, std::size_t> quoted(const std::string& text, std::size_t from) {
    const std::size_t start = std::min(text.find('"', from), text.size());
    return {start, std::min(text.find('"', start + 1), text.size()) + 1 - start};
  }

  void change(std::string& text) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t length = below(std::size_t{2} << below(6));
    const std::string& other = one_of(samples_);
    switch (below(11)) {
      case 0:
        text.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
      case 1:
        if (at < text.size()) text[at] = static_cast<char>(text[at] ^ (1 << below(8)));
        break;
      case 2:
        text.erase(at, below(4) == 0 ? text.size() : length);
        break;
      case 3:
        text.replace(at, below(2) * length, other, below(other.size()), length);
        break;
      case 4: {
        const std::string piece = text.substr(at, length);
        for (std::size_t copies = std::size_t{1} << below(8); copies > 0; --copies) text.insert(at, piece);
        break;
      }
      case 5:
        text.replace(at, below(2), one_of(edge_words));
        break;
      case 6: {
        const std::string_view word = one_of(edge_words);
        text.replace(at, word.size(), word);
        break;
      }
      case 7: {
        const auto [start, size] = quoted(text, at);
        const auto [other_start, other_size] = quoted(other, below(other.size()));
        text.replace(start, size, other, other_start, other_size);
        break;
      }
      case 8: {
        const std::size_t start = text.rfind('\n', at) + 1;
        text.erase(start, text.find('\n', start) - start);
        break;
      }
      default: {
        const auto [start, size] = digits(text, at);
        text.replace(start, size, one_of(edge_numbers));
      }
    }
  }

  const std::vector<std::string>& samples_;
  std::mt19937_64 random_;
};

/// Changes one or two parts of a value. Each path is as likely as any other, however many parts have it.
class ValueMutator {
 public:
  ValueMutator(const Value& sample, const std::function<bool(const std::string&)>& spare, std::uint64_t seed)
      : sample_(sample), random_(seed) {
    Way way;
    survey(sample, "", way);
    std::erase_if(ways_, [&](const auto& entry) { return spare(entry.first); });
  }

  /// Describes the changes in `told`.
  Value next(std::string& told) {
    Value value = sample_;
    do {
      const auto& [path, ways] = *std::next(ways_.begin(), static_cast<std::ptrdiff_t>(below(ways_.size())));
      told += path;
      value = change_at(value, ways[below(ways.size())], told);
    } while (below(4) == 0);
    return value;
  }

 private:
  /// The positions of the items and fields that lead to a part.
  using Way = std::vector<std::size_t>;

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void survey(const Value& value, const std::string& path, Way& way) {
    ways_[path].push_back(way);
    way.push_back(0);
    for (; value.kind() == Kind::list && way.back() < value.items().size(); ++way.back())
      survey(value.items()[way.back()], path + "[]", way);
    for (; value.kind() == Kind::record && way.back() < value.fields().size(); ++way.back())
      survey(value.fields()[way.back()].value, path + '.' + value.fields()[way.back()].name, way);
    way.pop_back();
  }

  Value change_at(const Value& value, std::span<const std::size_t> way, std::string& told) {
    if (!way.empty() && value.kind() == Kind::list && way.front() < value.items().size()) {
      std::vector<Value> items(value.items().begin(), value.items().end());
      items[way.front()] = change_at(items[way.front()], way.subspan(1), told);
      return Value::list(std::move(items));
    }
    if (!way.empty() && value.kind() == Kind::record && way.front() < value.fields().size()) {
      std::vector<Field> fields(value.fields().begin(), value.fields().end());
      fields[way.front()].value = change_at(fields[way.front()].value, way.subspan(1), told);
      return Value::record(std::move(fields));
    }
    // An earlier change may have taken the part away.
    if (!way.empty()) return value;
    Value changed = change(value);
    told += ": " + abridged_json(value, 200) + " to " + abridged_json(changed, 200) + "\n";
    return changed;
  }

  std::uint64_t other_number(std::uint64_t number) {
    const std::array<std::uint64_t, 9> others{0,     number + 1, number - 1, below(20), 255,
                                              60000, INT32_MAX,  UINT32_MAX, INT64_MAX};
    return others.at(below(others.size()));
  }

  template <class Part>
  std::vector<Part> other_parts(std::span<const Part> given, const Part& blank) {
    std::vector<Part> parts(given.begin(), given.end());
    if (parts.empty()) return {blank};
    const auto one = parts.begin() + static_cast<std::ptrdiff_t>(below(parts.size()));
    switch (below(4)) {
      case 0:
        return {};
      case 1:
        parts.erase(one);
        break;
      case 2:
        parts.push_back(Part(*one));
        break;
      default:
        std::swap(*one, parts.back());
    }
    return parts;
  }

  Value change(const Value& value) {
    if (below(16) == 0) return {};
    switch (value.kind()) {
      case Kind::boolean:
        return !value.boolean();
      case Kind::integer:
        return static_cast<std::int64_t>(other_number(value.integer()));
      case Kind::unsigned_integer:
        return other_number(value.unsigned_integer());
      case Kind::real:
        return std::array{0.0, -1.0, 1e308, HUGE_VAL, std::nan("")}.at(below(5));
      case Kind::duration:
        return Duration::from_ns(static_cast<std::int64_t>(other_number(value.duration().ns())));
      case Kind::enumeration:
        return Value::enumeration(value.text(), static_cast<std::int64_t>(other_number(value.integer())));
      case Kind::list:
        return Value::list(other_parts(value.items(), Value(other_number(0))));
      case Kind::record:
        return Value::record(other_parts(value.fields(), Field{"x", 1}));
      default:
        return below(2) == 0 ? Value("x") : Value(other_number(0));
    }
  }

  const Value& sample_;
  std::map<std::string, std::vector<Way>> ways_;
  std::mt19937_64 random_;
};

/// Calls `read`, which must return or throw an Error. `input` is what it reads, or a description of that.
void try_input(const std::string& input, const std::function<void()>& read) {
  if (const char* keep = std::getenv("SIMWEFT_FUZZ_KEEP")) {
    std::remove(keep);
    std::ofstream(keep, std::ios::binary) << input;
  }
  try {
    read();
  } catch (const Error& error) {
    EXPECT_STRNE(error.what(), "");
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  ASSERT_FALSE(::testing::Test::HasFailure()) << "from " << ::testing::PrintToString(input);
}

void repeat(int rounds, const std::function<void()>& round) {
  for (std::uint64_t left = rounds * from_environment("SIMWEFT_FUZZ");
       left > 0 && !::testing::Test::HasFailure(); --left)
    round();
}

}  // namespace

void fuzz(const std::vector<std::string>& samples, int rounds,
          const std::function<void(const std::string&)>& read) {
  for (const std::string& sample : samples) ASSERT_NO_THROW(read(sample)) << sample;
  Mutator mutator(samples, from_environment("SIMWEFT_FUZZ_SEED"));
  repeat(rounds, [&] {
    const std::string input = mutator.next();
    try_input(input, [&] { read(input); });
  });
}

void fuzz_value(const Value& sample, int rounds, const std::function<bool(const std::string&)>& spare,
                const std::function<void(const Value&)>& read) {
  ASSERT_NO_THROW(read(sample));
  ValueMutator mutator(sample, spare, from_environment("SIMWEFT_FUZZ_SEED"));
  repeat(rounds, [&] {
    std::string changes;
    const Value input = mutator.next(changes);
    try_input(changes, [&] { read(input); });
  });
}

}  // namespace simweft::test

/// UDUNITS loses a word of some units that it cannot parse.
extern "C" const char* __lsan_default_suppressions() { return "leak:utlex"; }
