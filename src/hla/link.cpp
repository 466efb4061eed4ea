#include "plugin_link.hpp"

namespace simweft::hla {

std::unique_ptr<RtiLink> connect(const std::string& address) { return connect_by_plugin(address); }

}  // namespace simweft::hla
