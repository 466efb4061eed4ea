#include "simweft/devs/detail/lone_post.hpp"

#include "routes.hpp"
#include "tree.hpp"

namespace simweft::detail {

std::shared_ptr<Post> make_lone_post() {
  struct Office {
    Tree tree;
    Routes routes{tree};
    Post post{routes};
  };
  const auto office = std::make_shared<Office>();
  return {office, &office->post};
}

}  // namespace simweft::detail
