#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shape.hpp"
#include "simweft/simulators/federation.hpp"

namespace simweft::foreign {

/// A class of the FOM with those of its attributes or parameters that are used.
struct Topic {
  struct Slot {
    std::string name;
    fom::Codec codec;
    Shape shape;
  };

  /// Throws an Error for a name that the class lacks, and for a data type that cannot be encoded.
  void add(const fom::Fom& fom, const std::string& attribute, const Globe& globe);
  /// The slot's position, if there is one of that name.
  std::optional<std::size_t> find(std::string_view attribute) const;

  /// In full.
  std::string name;
  bool is_object = false;
  std::vector<Slot> slots;
  /// How many of the slots are on the port. Simweft fills in the others.
  std::size_t listed = 0;
  /// The slot for dead reckoning.
  std::optional<std::size_t> spatial;
};

/// The topic for a class's attributes: those that are named, or else all.
Topic topic_of(const fom::Fom& fom, const fom::Class& declared, std::vector<std::string> attributes,
               const Globe& globe);

/// What comes out of an output port.
struct Reception {
  Topic topic;
  /// How often moving objects are reckoned forward; zero for never.
  Duration period;
};

/// What goes into an input port.
struct Transmission {
  Topic topic;
  /// How far the others' dead reckoning may stray, in metres and radians.
  double distance = 0;
  double angle = 0;
};

/// Time management. Messages are stamped `delay` after they are sent.
struct Timing {
  hla::TimeType type = hla::TimeType::float64;
  Duration unit;
  Duration delay;
};

/// NETN-MRM.
struct Resolution {
  /// The input on which the units come.
  std::size_t port = 0;
  /// The coarsest first.
  std::vector<std::string> levels;
  /// Each sort of request, since a subscription to their superclass does not get them from OpenRTI.
  std::vector<Topic> requests;
  Topic response;
  Topic capabilities;
};

struct Plan {
  std::string address;
  Location address_at;
  hla::Joining joining;
  /// Federates that must have joined, and the synchronisation point that must be passed, before time 0.
  std::vector<std::string> awaited;
  std::string start_point;
  /// Whether this federate registers that point, once the others have joined.
  bool registers_point = false;
  Duration timeout;

  /// Nothing for receive order against the wall clock.
  std::optional<Timing> timing;
  double speed = 1;
  /// The time between two advances, or two looks at what has come.
  Duration interval;

  Globe globe;
  /// Whether tags hold DIS timestamps.
  bool stamped = false;
  /// For RPR's EntityIdentifier.
  std::int64_t site = 1;
  std::int64_t application = 1;

  /// By their ports. That of `resolution` comes last on both sides.
  std::vector<Reception> receptions;
  std::vector<Transmission> transmissions;
  std::optional<Resolution> resolution;
  Ports ports;
};

/// Reads all keys but those of recording and replay. The plan is of no use if that adds problems.
Plan read_plan(Section& keys, InputFiles& files);

}  // namespace simweft::foreign
