#pragma once

#include <string_view>

namespace simweft {

/// Whether all of `text` fits `pattern`, in which `*` stands for any text and everything else for itself.
bool matches(std::string_view pattern, std::string_view text);

}  // namespace simweft
