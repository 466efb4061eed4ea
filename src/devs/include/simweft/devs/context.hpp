#pragma once

#include "simweft/devs/ports.hpp"

namespace simweft {

/// What a model may know beyond its state. Its hooks take this as an optional last argument.
class Context {
 public:
  Context(Tag tag, PartId id, Random& random) : tag_(tag), id_(id), random_(random) {}

  Time now() const { return tag_.time; }
  Tag tag() const { return tag_; }
  PartId id() const { return id_; }
  /// The model's own stream, derived from the seed, the replication and its path.
  Random& random() { return random_; }

 private:
  Tag tag_;
  PartId id_;
  Random& random_;
};

}  // namespace simweft
