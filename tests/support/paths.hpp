#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace simweft::test {

/// The checkout.
std::filesystem::path source_dir();

/// Other people's data, which lies beside the checkout. A test that needs it skips where it is absent.
inline std::filesystem::path shared_data() { return source_dir().parent_path() / "shared" / "data"; }

/// A temporary folder that goes away with everything in it.
class Scratch {
 public:
  Scratch() : path_(::testing::TempDir() + "simweft-test-XXXXXX") {
    EXPECT_NE(::mkdtemp(path_.data()), nullptr);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

  /// Returns the file's full path.
  std::string write(const std::string& name, const std::string& content) const {
    std::string file = path_ + "/" + name;
    std::ofstream(file, std::ios::binary) << content;
    return file;
  }

 private:
  std::string path_;
};

}  // namespace simweft::test
