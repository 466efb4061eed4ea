#pragma once

#include <map>
#include <string>
#include <vector>

#include "session.hpp"

namespace simweft::hla {

/// The objects that one federate has registered.
class Instances {
 public:
  explicit Instances(Session& session) : session_(session) {}

  /// Asks for the name of an object that may be new. reserve_all() then waits once for all the answers.
  void reserve(const std::string& name);
  void reserve_all();

  /// Registers the object if it is new, and sends those of its attributes that `fields` has, if any.
  void update(const Subject& subject, const std::string& name, Fields fields, Time time);
  void remove(const std::string& name, Time time);

  /// Takes the answers to reservations, and answers a late joiner's request for values.
  void hear(const Event& event);

 private:
  struct Instance {
    const Subject* subject = nullptr;
    Fields latest;
  };

  Session& session_;
  std::map<std::string, Handle> handles_;
  std::map<Handle, Instance> instances_;
  /// The names that were asked for and not yet used, and whether the RTI has granted them.
  std::map<std::string, bool> reservations_;
  std::size_t unanswered_ = 0;
};

}  // namespace simweft::hla
