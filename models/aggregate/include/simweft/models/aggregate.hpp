#pragma once

namespace simweft {

class Registry;

namespace aggregate {

/// Registers `aggregate.Theatre`.
void add_models(Registry& registry);

}  // namespace aggregate
}  // namespace simweft
