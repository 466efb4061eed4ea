#pragma once

// Random nested systems that rewire themselves, described apart from whatever runs them.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simweft/devs/ports.hpp"

namespace simweft::test {

/// Every model has the inputs 0 and 1 and the outputs 2 and 3.
inline constexpr std::uint32_t inputs_each = 2;

/// A coupled model, or an atomic one if it has no parts.
struct Shape {
  static constexpr int own = -1;
  struct Wire {
    int from;
    std::uint32_t from_port;
    int to;
    std::uint32_t to_port;
  };

  std::uint64_t seed = 0;
  std::vector<Shape> parts;
  std::vector<Wire> wires;
};

Shape random_shape(Random& random, int depth);

struct Plug {
  PartId part;
  std::uint32_t port = 0;
  SIMWEFT_FIELDS(part, port)
};

struct Behaviour;

/// The changes that an atomic model can make around itself.
class Editor {
 public:
  virtual ~Editor() = default;
  virtual PartId self() = 0;
  virtual PartId parent() = 0;
  virtual bool exists(PartId part) = 0;
  virtual PartId clone() = 0;
  virtual PartId add(const Shape& shape) = 0;
  virtual Behaviour& state(PartId part) = 0;
  virtual void link(Plug from, Plug to) = 0;
  virtual void unlink(Plug from, Plug to) = 0;
  virtual void remove(PartId part) = 0;
};

/// The state of an atomic model, which hashes all that happens to it and acts on the hash.
struct Behaviour {
  std::uint64_t hash = 0;
  /// How many more changes it may make.
  int changes = 0;
  std::vector<PartId> children;
  std::vector<std::pair<Plug, Plug>> links;
  SIMWEFT_FIELDS(hash, changes, children, links)

  using Bags = std::array<std::vector<int>, inputs_each>;

  Behaviour() = default;
  explicit Behaviour(std::uint64_t seed) : hash(seed), changes(static_cast<int>(seed % 7)) {}
  Duration time_advance() const;
  /// Outputs by their numbers from 0.
  std::vector<std::pair<std::uint32_t, int>> outputs() const;
  /// Returns a line for the trace.
  std::string transition(Tag tag, PartId id, bool imminent, Duration elapsed, const Bags& bags);
  void restructure(Editor& editor);
};

}  // namespace simweft::test
