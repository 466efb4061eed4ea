#pragma once

#include <span>
#include <string>

#include "simweft/adapter/formal.hpp"
#include "simweft/bus/coupling.hpp"
#include "simweft/fom/model.hpp"

namespace simweft::fom {

/// The FOM of a scenario: the classes that port_class() and formal_class() name, and for a hierarchy the
/// switch request and response. Every federate that generates it from one scenario gets the same.
Fom generate(const CouplingScheme& scheme, const formal::Classes& classes);

/// Adds a class, the superclasses that it lacks, and data types for its attributes, which keep their order.
/// `name` is in full, and made of identifiers. Simweft's own classes stand under `HLAobjectRoot.Simweft` and
/// `HLAinteractionRoot.Simweft`, where no name of a user's can clash with them.
const Class& add_class(Fom& fom, const std::string& name, std::span<const Member> attributes,
                       std::string semantics, Order order = Order::timestamp);

/// Any text as a name that a FOM allows. Different texts give different names.
std::string identifier(std::string_view text);

/// The interaction class of a linked output port: "HLAinteractionRoot.Simweft.Port.SIMULATOR.PORT". Its one
/// parameter, `value`, has the port's type.
std::string port_class(const CouplingScheme& scheme, Endpoint from);

/// The class for formal data: "HLAobjectRoot.NAME" or "HLAinteractionRoot.NAME". It has the formal class's
/// attributes in their order. The hierarchy's class has `parent`, `level`, `period` and `owner` after them.
std::string formal_class(const formal::Class& formal);

/// Asks for a switch: `request` (int, the asker's own number), `entity` (string), `level` (optional string)
/// and `period` (optional duration).
inline constexpr std::string_view switch_request = "HLAinteractionRoot.Simweft.SwitchRequest";
/// Answers it: `request` (int), `accepted` (bool) and `reason` (string).
inline constexpr std::string_view switch_response = "HLAinteractionRoot.Simweft.SwitchResponse";

}  // namespace simweft::fom
