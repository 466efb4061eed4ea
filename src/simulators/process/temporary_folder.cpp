#include "simweft/simulators/temporary_folder.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "simweft/core/error.hpp"

namespace simweft {

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (!error) {
    path_ = std::filesystem::absolute(parent / "simweft-XXXXXX");
    if (::mkdtemp(path_.data()) != nullptr) return;
    error = {errno, std::generic_category()};
  }
  throw Error(fmt::format("cannot make a temporary folder: {}", error.message()),
              "set TMPDIR to a folder that you can write to");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace simweft
