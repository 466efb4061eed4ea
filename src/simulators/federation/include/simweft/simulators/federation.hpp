#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "simweft/bus/blueprint.hpp"
#include "simweft/hla/link.hpp"

/// Somebody else's HLA federation as one simulator. See docs/federations.md.
namespace simweft::foreign {

using Connect = std::function<std::unique_ptr<hla::RtiLink>(const std::string& address)>;

/// Reads the keys of `kind = "federation"`. Its simulator connects when it starts, and not before.
std::unique_ptr<const Blueprint> read_federation(Section& keys, InputFiles& files,
                                                 Connect connect = hla::connect);

/// The classes of some FOM modules, one a line.
std::string list_classes(std::span<const std::string> modules);

/// A scenario's tables for receiving and sending one class as formal data, to be cut down by the user.
std::string draft_mapping(std::span<const std::string> modules, const std::string& class_name);

}  // namespace simweft::foreign
