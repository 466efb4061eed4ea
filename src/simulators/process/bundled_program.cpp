#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

#include "simweft/simulators/child.hpp"

namespace simweft {

std::string library_path() {
  static const char inside_this_library = 0;
  Dl_info library{};
  ::dladdr(&inside_this_library, &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored);
}

std::optional<std::string> bundled_program(std::string_view name) {
  std::filesystem::path folder = std::filesystem::path(library_path()).parent_path();
  // The library lies in lib/, or one deeper in a folder such as lib/x86_64-linux-gnu/.
  for (int depth = 0; depth < 2; ++depth) {
    folder = folder.parent_path();
    std::string program = folder / "bin" / name;
    if (::access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

}  // namespace simweft
