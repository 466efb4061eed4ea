#pragma once

#include <map>
#include <optional>
#include <string>

#include "simweft/core/time.hpp"

namespace simweft::foreign {

/// What the scenario's own objects are called in the federation.
class Directory {
 public:
  /// Notes the name of the instance that stands for `id` from now on.
  void add(const std::string& id, const std::string& instance);

  /// What is not the scenario's own stays as it is.
  std::string instance_of(const std::string& id) const;
  std::string id_of_instance(const std::string& instance) const;

  /// Sixteen bytes: those that the text spells, zeros for no text, or else the version 5 UUID of the id.
  std::string uuid_of(const std::string& id);
  /// The id that uuid_of() had, or else the UUID as text.
  std::string id_of_uuid(const std::string& uuid) const;

 private:
  std::map<std::string, std::string> instances_;
  std::map<std::string, std::string> by_instance_;
  std::map<std::string, std::string> by_uuid_;
};

/// RPR's tag: a relative DIS timestamp as eight hex digits, and a zero.
std::string timestamp_tag(Time time);
/// The time past the hour, or nothing if the tag holds no timestamp.
std::optional<Duration> timestamp_of(std::string_view tag);

}  // namespace simweft::foreign
