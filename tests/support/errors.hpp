#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "simweft/core/error.hpp"

namespace simweft::test {

inline ::testing::AssertionResult mentions(const std::string& text,
                                           std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return ::testing::AssertionFailure() << "\"" << part << "\" is not in: " << text;
    }
  }
  return ::testing::AssertionSuccess();
}

/// The text of the Error that `work` throws.
template <class Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace simweft::test

/// Expects `statement` to throw an Error whose text holds each of the strings that follow.
#define EXPECT_ERROR(statement, ...) \
  EXPECT_TRUE(::simweft::test::mentions(::simweft::test::error_of([&] { statement; }), {__VA_ARGS__}))
