#pragma once

namespace simweft {
class Registry;
}

namespace simweft::wargame {

/// Registers "wargame.Battle".
void add_models(Registry& registry);

}  // namespace simweft::wargame
