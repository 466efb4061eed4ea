#include "fuzzer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

#include "simweft/core/error.hpp"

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

}  // namespace

void fuzz(const std::vector<std::string>& samples, int rounds,
          const std::function<void(const std::string&)>& read) {
  for (const std::string& sample : samples) ASSERT_NO_THROW(read(sample)) << sample;
  Mutator mutator(samples, from_environment("SIMWEFT_FUZZ_SEED"));
  const char* keep = std::getenv("SIMWEFT_FUZZ_KEEP");
  for (std::uint64_t left = rounds * from_environment("SIMWEFT_FUZZ"); left > 0; --left) {
    const std::string input = mutator.next();
    if (keep != nullptr) {
      std::remove(keep);
      std::ofstream(keep, std::ios::binary) << input;
    }
    try {
      read(input);
    } catch (const Error& error) {
      ASSERT_STRNE(error.what(), "") << ::testing::PrintToString(input);
    } catch (const std::exception& error) {
      FAIL() << error.what() << " from " << ::testing::PrintToString(input);
    }
    ASSERT_FALSE(::testing::Test::HasFailure()) << ::testing::PrintToString(input);
  }
}

}  // namespace simweft::test
