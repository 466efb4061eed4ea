#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "simweft/devs/context.hpp"
#include "simweft/devs/model_type.hpp"

namespace simweft {

namespace detail {

class Engine;

/// An atomic model with its state, as they lie in a block.
template <class M>
struct Body {
  [[no_unique_address]] M model;
  [[no_unique_address]] typename M::State state;
};

}  // namespace detail

/// Lists the types that a model adds while the run goes on, so that a saved state can name them:
/// `using Adds = Models<Server, Sink>;`
template <class... Ms>
struct Models {};

/// A model inside a coupled model. Its `in` and `out` name its ports for Builder::link.
template <class M>
struct Part {
  explicit Part(PartId part) : id{part.id, part.slot} {
    std::uint32_t position = 0;
    detail::for_each_port(in, [&](auto& port) { port.id = {part, position++}; });
    detail::for_each_port(out, [&](auto& port) { port.id = {part, position++}; });
  }

  PartId id;
  detail::In<M> in;
  detail::Out<M> out;
};

/// Adds and links the parts of one coupled model. Each call takes time in proportion to what it changes, and
/// throws an Error for a part that does not exist or belongs to another coupled model.
class Builder {
 public:
  static constexpr std::uint32_t no_index = UINT32_MAX;

  /// The part is named `name`, or `name[index]`. One that is added during a run is named `name#id`.
  template <class M>
  Part<M> add(std::string_view name, const M& model = {}) {
    return add(name, no_index, model);
  }
  template <class M>
  Part<M> add(std::string_view name, std::size_t index, const M& model = {}) {
    return Part<M>(add_part(name, index, detail::model_type<M>(), &model));
  }
  PartId add(std::string_view name, const Prototype& model) {
    return add_part(name, no_index, model.type(), model.model());
  }

  /// Links a part's output, or the coupled model's input, to a part's input or the coupled model's output.
  /// Both carry the same type, or one carries a Value. Units are converted.
  template <detail::AnyPort From, detail::AnyPort To>
  void link(const From& from, const To& to) {
    using Sent = typename From::Payload;
    using Taken = typename To::Payload;
    static_assert(std::is_same_v<Sent, Taken> || std::is_same_v<Sent, Value> || std::is_same_v<Taken, Value>,
                  "these ports carry different types");
    link(from.id, to.id);
  }
  void link(detail::PortId from, detail::PortId to);

  /// For the kernel. `scope` is the coupled model, and `author` the model whose hook is running.
  Builder(detail::Engine& engine, detail::Block& scope, detail::Block& author)
      : engine_(engine), scope_(scope), author_(author) {}
  Tag tag() const;

 protected:
  PartId add_part(std::string_view name, std::size_t index, const detail::ModelType& type, const void* model);
  PartId clone_author();
  void remove_link(detail::PortId from, detail::PortId to);
  void remove_part(PartId part);
  bool has_part(PartId part) const;
  PartId find_part(std::string_view name, std::size_t index) const;
  /// The block of a part, or of the coupled model itself; the second also checks its type.
  detail::Block& block_of(PartId part) const;
  detail::Block& block_of(const PartId& part, const std::type_info& type) const;
  detail::Block& block_with(detail::PortId port) const;

  detail::Engine& engine_;
  detail::Block& scope_;
  detail::Block& author_;
};

/// What a coupled model's `build` is given. `in` and `out` are the coupled model's own ports.
template <class M>
class Parts : public Builder, public Part<M> {
 public:
  explicit Parts(const Builder& builder) : Builder(builder), Part<M>({scope_.id, scope_.node}) {}

  /// The coupled model's own stream, for a random structure.
  Random& random() { return scope_.type->stream(scope_).random; }
};

/// What an atomic model's `restructure` is given, to change the coupled model that it is a part of. New parts
/// and links take part from the next step on.
template <class M>
class Structure : public Builder {
 public:
  explicit Structure(const Builder& builder) : Builder(builder) {}

  Time now() const { return tag().time; }
  Random& random() { return author_.type->stream(author_).random; }

  Part<M> self() const { return Part<M>({author_.id, author_.node}); }
  /// The coupled model around this one.
  template <class Coupled>
  Part<Coupled> parent() const {
    return part<Coupled>({scope_.id, scope_.node});
  }
  template <class Other>
  Part<Other> part(PartId id) const {
    block_of(id, typeid(Other));
    return Part<Other>(id);
  }
  /// A part that `build` added. This searches the parts in the order of adding, so keep the id of one far
  /// down.
  template <class Other>
  Part<Other> part(std::string_view name, std::size_t index = no_index) const {
    return part<Other>(find_part(name, index));
  }
  bool exists(PartId id) const { return has_part(id); }

  /// A copy of this model and of its state as it stands, with a new id, a stream of its own and no links.
  Part<M> clone() { return Part<M>(clone_author()); }

  /// The state of an atomic model that was added or cloned in this step, to set it up.
  template <class Other>
  typename Other::State& state(const Part<Other>& part) {
    detail::Block& block = block_of(part.id, typeid(Other));
    if (block.last != never) throw Error("only a new model's state can be set");
    return block.at<detail::Body<Other>>(block.type->body_offset)->state;
  }

  /// Takes away one link between these ports, or throws an Error if there is none.
  template <detail::AnyPort From, detail::AnyPort To>
  void unlink(const From& from, const To& to) {
    remove_link(from.id, to.id);
  }

  /// Takes away a part, which may be this model, with its own parts and its links, once every model has made
  /// its changes in this step. A part that is gone already is left so.
  void remove(PartId id) { remove_part(id); }
};

}  // namespace simweft
