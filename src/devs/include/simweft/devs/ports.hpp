#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>

#include "simweft/core/codec.hpp"
#include "simweft/devs/detail/post.hpp"

namespace simweft {

/// Names a model inside a kernel, for as long as the run lasts. It may be kept in a state or sent in a
/// message.
struct PartId {
  /// Never given to another model. 0 is no model's.
  std::uint64_t id = 0;
  std::uint32_t slot = 0;
  SIMWEFT_FIELDS(id, slot)

  friend bool operator==(const PartId&, const PartId&) = default;
};

namespace detail {

/// A model's port by its position among the inputs and then the outputs. As two whole words, it stays in
/// registers.
class PortId {
 public:
  PortId() = default;
  PortId(const PartId& part, std::uint32_t port)
      : id_(part.id), place_(part.slot | std::uint64_t{port} << 32) {}

  PartId part() const { return {id_, static_cast<std::uint32_t>(place_)}; }
  std::uint32_t port() const { return static_cast<std::uint32_t>(place_ >> 32); }

 private:
  std::uint64_t id_ = 0;
  std::uint64_t place_ = 0;
};

/// The letters on one input port.
struct Bag {
  const Letter* letters = nullptr;
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

}  // namespace detail

/// An input port. In a transition it is the range of the messages that have arrived, valid for that call
/// alone. In a Part it names the port to link. `T` is any copyable type, and a number may have a `Unit`.
template <class T, Literal Unit = "">
class Input {
 public:
  using Payload = T;
  static constexpr std::string_view unit = Unit.view();
  static constexpr bool is_input = true;

  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const detail::Letter* letters, std::uint32_t at) : letters_(letters), at_(at) {}

    const T& operator*() const { return *static_cast<const T*>(letters_[at_].payload); }
    const T* operator->() const { return &**this; }
    Iterator& operator++() {
      at_ = letters_[at_].next;
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, Iterator(letters_, letters_[at_].next)); }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    const detail::Letter* letters_ = nullptr;
    std::uint32_t at_ = 0;
  };

  Iterator begin() const { return {bag_.letters, bag_.first}; }
  Iterator end() const { return {}; }
  bool empty() const { return bag_.size == 0; }
  std::size_t size() const { return bag_.size; }
  /// The first and the last message. Both throw an Error if there is none.
  const T& front() const { return nth(0); }
  const T& back() const { return nth(size() - 1); }

  /// For the kernel.
  void bind(detail::Bag bag) { bag_ = bag; }
  detail::PortId id;

 private:
  const T& nth(std::size_t position) const {
    if (empty()) throw Error("read a message from an input port that has none");
    return *std::next(begin(), static_cast<std::ptrdiff_t>(position));
  }

  detail::Bag bag_;
};

/// An output port. In `output` it sends messages; in a Part it names the port to link.
template <class T, Literal Unit = "">
class Output {
 public:
  using Payload = T;
  static constexpr std::string_view unit = Unit.view();
  static constexpr bool is_input = false;

  void send(T payload) {
    if (route_.sort() != detail::Target::Sort::nowhere)
      post_->deliver(route_, post_->keep(std::move(payload)));
  }

  /// For the kernel.
  void bind(detail::Post& post, detail::Target route) {
    post_ = &post;
    route_ = route;
  }
  detail::PortId id;

 private:
  detail::Post* post_ = nullptr;
  detail::Target route_;
};

namespace detail {

template <class T>
concept AnyPort = requires { T::is_input; };

struct NoPorts {};

template <class Field>
inline constexpr std::size_t ports_in_field = 1;
template <class Port, std::size_t Size>
inline constexpr std::size_t ports_in_field<std::array<Port, Size>> = Size;

template <class Tuple>
inline constexpr std::size_t ports_in_tuple = 0;
template <class... Fields>
inline constexpr std::size_t ports_in_tuple<std::tuple<Fields&...>> = (ports_in_field<Fields> + ...);

/// The number of ports in a model's `In` or `Out`.
template <class Ports>
inline constexpr std::size_t port_count = 0;
template <HasFields Ports>
inline constexpr std::size_t port_count<Ports> =
    ports_in_tuple<decltype(std::declval<Ports&>().simweft_fields())>;

template <class Field, class Visit>
void for_each_port_of_field(Field& field, Visit&& visit) {
  if constexpr (AnyPort<Field>) {
    visit(field);
  } else {
    for (auto& port : field) visit(port);
  }
}

template <class Ports, class Visit>
[[gnu::always_inline]] inline void for_each_port(Ports& ports, Visit visit) {
  if constexpr (HasFields<Ports>) {
    std::apply([&](auto&... field) { (for_each_port_of_field(field, visit), ...); }, ports.simweft_fields());
  }
}

template <class M>
struct InOf {
  using type = NoPorts;
};
template <class M>
  requires requires { typename M::In; }
struct InOf<M> {
  using type = typename M::In;
};
template <class M>
struct OutOf {
  using type = NoPorts;
};
template <class M>
  requires requires { typename M::Out; }
struct OutOf<M> {
  using type = typename M::Out;
};

/// A model's ports, which it may leave out.
template <class M>
using In = typename InOf<M>::type;
template <class M>
using Out = typename OutOf<M>::type;

}  // namespace detail
}  // namespace simweft
