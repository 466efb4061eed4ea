#pragma once

// The messages in which a network tells its history. docs/networks.md describes them.

#include <optional>
#include <string>

#include "simweft/core/codec.hpp"

namespace simweft::network {

SIMWEFT_ENUM(LifeEvent, born, moved, removed)
SIMWEFT_ENUM(LinkEvent, born, changed, removed)

struct LineageRecord {
  LifeEvent event{};
  std::string id;
  std::string type;
  std::optional<std::string> parent;
  std::optional<double> x;
  std::optional<double> y;
  bool geographic = false;
  SIMWEFT_FIELDS(event, id, type, parent, x, y, geographic)
};

struct LinkRecord {
  LinkEvent event{};
  std::string kind;
  bool directed = false;
  std::string from;
  std::string to;
  Value from_end;
  Value to_end;
  SIMWEFT_FIELDS(event, kind, directed, from, to, from_end, to_end)
};

struct AttributeRecord {
  std::string id;
  Value values;
  SIMWEFT_FIELDS(id, values)
};

}  // namespace simweft::network
