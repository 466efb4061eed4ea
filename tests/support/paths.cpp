#include "support/paths.hpp"

namespace simweft::test {

std::filesystem::path source_dir() { return SIMWEFT_SOURCE_DIR; }

}  // namespace simweft::test
