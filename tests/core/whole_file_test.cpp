#include "simweft/core/whole_file.hpp"

#include <filesystem>
#include <fstream>

#include "support/errors.hpp"
#include "support/paths.hpp"

namespace simweft {
namespace {

std::string first_word(const std::string& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

TEST(WholeFile, ReplacesAllOrNothingEvenThroughALink) {
  namespace fs = std::filesystem;
  const test::Scratch scratch;
  const std::string file = scratch.write("file", "old");
  const std::string link = scratch.path() + "/link";
  fs::create_symlink("file", link);
  fs::permissions(file, fs::perms::owner_all);
  const auto give_up = [](std::ostream& out) {
    out << "half" << std::flush;
    throw Error("gave up");
  };
  for (const std::string& path : {file, link}) EXPECT_ERROR(write_whole_file(path, give_up), "gave up");
  EXPECT_EQ(first_word(file), "old");

  write_whole_file(link, [](std::ostream& out) { out << "new"; });
  EXPECT_EQ(first_word(file), "new");
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

}  // namespace
}  // namespace simweft
