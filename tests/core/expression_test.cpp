#include "simweft/core/expression.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <thread>

#include "simweft/core/json.hpp"
#include "support/errors.hpp"

namespace simweft {
namespace {

double evaluate(const std::string& text, double x = 0) { return Expression(text, {"x"})(std::array{x}); }

TEST(Expression, FollowsTheUsualRules) {
  EXPECT_EQ(evaluate("-x^2", 3), -9);
  EXPECT_EQ(evaluate("2^3^2"), 512);
  EXPECT_EQ(evaluate("x >= 2 && x != 3 ? min(x, 1e3) : 0", 2), 2);
  EXPECT_EQ(evaluate("pi"), std::numbers::pi);
  EXPECT_EQ(evaluate("mod(x, 24)", -1), 23);
  EXPECT_EQ(evaluate("round(2.5) + floor(-0.5) + ceil(0.2) + hypot(3, 4)"), 8);
  EXPECT_EQ(evaluate("log(exp(2)) + log10(1000) + log2(8)"), 8);
  EXPECT_DOUBLE_EQ(evaluate("asinh(x)", -1e9), std::asinh(-1e9));
}

TEST(Expression, ComputesInTheOrderWritten) {
  EXPECT_EQ(evaluate("0.5 && 0.5"), 1);
  EXPECT_EQ(evaluate("x + 1e16 - 1e16", 1), 0);
}

TEST(Expression, RefusesWhatIsNotAFormula) {
  EXPECT_ERROR(evaluate("x = 5"), "assigns", "==");
  EXPECT_ERROR(evaluate("x * 1,5"), "comma");
  EXPECT_ERROR(evaluate("y + 1"), "unknown name `y`");
  for (const char* text : {"", "x +", "(x", "rnd()", "\"a\"", "x ? 1", "2 x"}) {
    EXPECT_ERROR(evaluate(text), "expression") << text;
  }
  EXPECT_ERROR(evaluate(std::string(50'000, '(')), "expression");
}

TEST(Expression, RefusesAChainOfComparisons) {
  for (const char* text : {"1 < x < 4", "4 >= abs(x) >= 1", "x > 0 == x > 1", "max(0, 1 <= x < 4)"}) {
    EXPECT_ERROR(evaluate(text), "chains comparisons", "&&") << text;
  }
  EXPECT_EQ(evaluate("(1 < x) < 4 && (x > 0) == (x > 1) ? max(x < 1, x <= 9) : x < 0", 9), 1);
  EXPECT_ERROR(evaluate("x > 1 and x < 4"), "write `&&`");
  EXPECT_ERROR(evaluate("x > 5 min"), "no units");
}

TEST(Expression, TakesNamesInAnyScript) {
  EXPECT_EQ(Expression("강우 + a.b", {"a.b", "강우"})(std::array{1.0, 2.0}), 3);
}

TEST(Expression, AVariableMayShareAFunctionsName) {
  EXPECT_EQ(Expression("max(sum, min) + pi", {"sum", "min", "pi"})(std::array{1.0, 2.0, 10.0}), 12);
}

TEST(Expression, CopiesWorkOnTheirOwnThreads) {
  const Expression original("2 * x", {"unused", "x"});
  EXPECT_FALSE(original.uses(0));
  std::array<std::jthread, 4> threads;
  for (int i = 0; i < 4; ++i) {
    threads.at(i) = std::jthread([&original, i] {
      for (int n = 0; n < 20; ++n) EXPECT_EQ(Expression(original)(std::array{0.0, 1.0 * i * n}), 2 * i * n);
    });
  }
}

TEST(MessageExpression, SeesTheValueItsFieldsAndTheTime) {
  EXPECT_EQ(MessageExpression("x * t", {Kind::integer})(3, 2s), 6);
  EXPECT_EQ(MessageExpression("at.x + t", {})(parse_json(R"({"at": {"x": 1}, "t": 5})"), 2s), 6);
  EXPECT_ERROR(MessageExpression("x", {Kind::string}), "unknown name");
  EXPECT_ERROR(MessageExpression("y", {})(1, {}), "lacks");
  EXPECT_ERROR(MessageExpression("1 / x", {Kind::real})(0.0, {}), "gives inf");
}

}  // namespace
}  // namespace simweft
