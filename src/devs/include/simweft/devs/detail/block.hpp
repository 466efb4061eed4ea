#pragma once

#include <cstddef>
#include <cstdint>

#include "simweft/core/random.hpp"

namespace simweft::detail {

struct ModelType;

/// Where a message goes, in one word, so that the usual route to one receiver takes no memory of its own.
class Target {
 public:
  enum class Sort : std::uint8_t {
    /// An atomic model's block, and its input port.
    model,
    nowhere,
    /// Several targets.
    group,
    /// A link that changes the payload's type or unit.
    converter,
    /// The kernel's own output port of that number.
    outside,
    /// The route of the pin of that number, which is yet to be worked out.
    stale,
  };

  Target(Sort sort, const void* object, std::uint32_t port = 0)
      : bits_(reinterpret_cast<std::uintptr_t>(object) | static_cast<std::uint64_t>(sort) |
              std::uint64_t{port} << address_bits) {}
  explicit Target(Sort sort = Sort::nowhere, std::uint32_t number = 0)
      : bits_(std::uint64_t{number} << sort_bits | static_cast<std::uint64_t>(sort)) {}

  Sort sort() const { return static_cast<Sort>(bits_ & sort_mask); }
  template <class T>
  T& object() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<T*>(bits_ & ((std::uint64_t{1} << address_bits) - 1) & ~sort_mask);
  }
  std::uint32_t port() const { return static_cast<std::uint32_t>(bits_ >> address_bits); }
  std::uint32_t number() const { return static_cast<std::uint32_t>(bits_ >> sort_bits); }

 private:
  /// Linux gives out no address above this unless it is asked to.
  static constexpr int address_bits = 48;
  static constexpr int sort_bits = 3;
  static constexpr std::uint64_t sort_mask = (1 << sort_bits) - 1;

  std::uint64_t bits_;
};

/// A model's random stream, and the count of the models that it has given birth to.
struct Stream {
  Random random;
  std::uint64_t births = 0;
  SIMWEFT_FIELDS(random, births)
};

/// The head of all that a step touches of one model. After it come its routes, a Stream if it needs one, and
/// the model with its state.
struct Block {
  /// `inbox` of a model that takes no part in the current step, and of one that does but has no letters.
  static constexpr std::uint32_t asleep = 0;
  static constexpr std::uint32_t awake = 1;

  /// Null once the model is removed.
  const ModelType* type;
  Time last;
  Time next;
  std::uint64_t id;
  std::uint32_t node;
  union {
    /// An atomic model's latest letter.
    std::uint32_t inbox;
    /// A coupled model's first part.
    std::uint32_t first_child;
  };

  template <class T>
  T* at(std::size_t offset) {
    return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(this) + offset);
  }
  /// One for each output port of an atomic model, or for each port of a coupled one.
  Target* routes() { return at<Target>(sizeof(Block)); }

  static constexpr std::size_t stream_offset(std::size_t routes) {
    return sizeof(Block) + routes * sizeof(Target);
  }
};

}  // namespace simweft::detail
