#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

#include "simweft/simulators/child.hpp"

namespace simweft {

std::optional<std::string> bundled_program(std::string_view name) {
  static const char inside_this_library = 0;
  Dl_info library{};
  if (::dladdr(&inside_this_library, &library) == 0) return std::nullopt;
  std::error_code ignored;
  std::filesystem::path folder = std::filesystem::canonical(library.dli_fname, ignored).parent_path();
  // The library lies in lib/, or one deeper in a folder such as lib/x86_64-linux-gnu/.
  for (int depth = 0; depth < 2; ++depth) {
    folder = folder.parent_path();
    const std::filesystem::path program = folder / "bin" / name;
    if (::access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

}  // namespace simweft
