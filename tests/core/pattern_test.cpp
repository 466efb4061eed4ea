#include "simweft/core/pattern.hpp"

#include <gtest/gtest.h>

namespace simweft {

TEST(Pattern, OnlyTheStarIsSpecial) {
  EXPECT_TRUE(matches("*", ""));
  EXPECT_TRUE(matches("basin.*", "basin.level"));
  EXPECT_TRUE(matches("*.x[1]", "fmu.x[1]"));
  EXPECT_TRUE(matches("a*b*b", "abbb"));
  EXPECT_FALSE(matches("*.x[1]", "fmu.x1"));
  EXPECT_FALSE(matches("ab*ba", "aba"));
  EXPECT_FALSE(matches("a*b*b", "ab"));
  EXPECT_FALSE(matches("basin", "basin.level"));
}

}  // namespace simweft
