#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/core/type.hpp"
#include "subject.hpp"

namespace simweft::hla {

/// Turns the messages of one output port into updates or interactions, and back.
class Channel {
 public:
  /// A plain port's value is the one parameter of its class. For formal data the fields of the port's record
  /// are the class's attributes. `suffix` tells this port's objects from those of others. The subject and the
  /// type must outlive it.
  Channel(const Subject& subject, const Type& type, bool formal, std::string suffix);

  const Subject& subject() const { return *subject_; }

  struct Packed {
    Fields fields;
    /// The fields that the class has no place for, such as an object's id, as a list; or none.
    Value rest;
  };
  Packed pack(const Value& value) const;
  Value unpack(const Packed& packed) const;

  /// For an object's class: the name of the object that a message is about, and whether it removes it.
  std::string object_name(const Value& value) const { return value.at("id").text() + suffix_; }
  static bool removes(const Value& value) { return value.at("removed") == Value(true); }

 private:
  const Subject* subject_;
  /// Null for a plain port.
  const Type* record_;
  /// For each field of the record, its position in the class.
  std::vector<std::optional<std::size_t>> positions_;
  std::string suffix_;
};

}  // namespace simweft::hla
