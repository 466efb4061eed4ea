#pragma once

#include <memory>

#include "simweft/devs/detail/post.hpp"

namespace simweft::detail {

/// A Post for output ports that belong to no kernel, and whose messages all go outside.
std::shared_ptr<Post> make_lone_post();

}  // namespace simweft::detail
