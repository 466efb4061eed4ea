#include "plugin_link.hpp"
#include "simweft/core/error.hpp"

namespace simweft::hla {

std::unique_ptr<RtiLink> connect(const std::string& address) {
  if (address.starts_with("fedpro:")) {
    throw InputError({{"--rti"},
                      "Simweft does not speak the Federate Protocol of HLA 4",
                      "use your RTI's IEEE 1516-2010 library; see docs/hla.md"});
  }
  return connect_by_plugin(address);
}

}  // namespace simweft::hla
