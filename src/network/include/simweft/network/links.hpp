#pragma once

#include <iterator>
#include <optional>

#include "simweft/network/peer.hpp"

namespace simweft::network {

/// The items that `make` gives for a run of positions.
template <class Make>
class Sequence {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = std::invoke_result_t<const Make&, std::size_t>;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(Make make, std::size_t at) : make_(make), at_(at) {}

    value_type operator*() const { return make_(at_); }
    Iterator& operator++() {
      ++at_;
      return *this;
    }
    Iterator operator++(int) { return {make_, at_++}; }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    Make make_{};
    std::size_t at_ = 0;
  };

  Sequence(Make make, std::size_t size) : make_(make), size_(size) {}

  Iterator begin() const { return {make_, 0}; }
  Iterator end() const { return {make_, size_}; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// Throws an Error past the end.
  auto operator[](std::size_t position) const {
    if (position >= size_) throw Error("asked for a link or a message past the last one");
    return make_(position);
  }

 private:
  Make make_;
  std::size_t size_;
};

/// One link, seen from the component at work: the neighbour, with the link's attributes at both ends.
template <class Message, class End>
class Neighbour : public Peer {
 public:
  Neighbour(World& world, Channel& channel, Edge edge)
      : Peer(world, edge.other), world_(&world), channel_(&channel), edge_(edge) {}

  /// The attributes at this component's end, to read and to change.
  const auto& here() const { return StoreOf<End>::of(*channel_->ends).cells[edge_.end].object; }
  auto& edit() const {
    channel_->edited.push_back(edge_.end);
    return StoreOf<End>::of(*channel_->ends).cells[edge_.end].object;
  }
  /// The attributes at the neighbour's end, as they stood before the hooks that are now running.
  const auto& there() const { return StoreOf<End>::of(*channel_->shown_ends).cells[edge_.end ^ 1].object; }

  /// The kind's, unless the link has its own.
  Duration delay() const { return channel_->delay(edge_.link()); }

  /// The message arrives after the link's delay. Throws an Error if the link leads the other way, or if the
  /// neighbour takes no such messages.
  template <class M = Message>
  void send(std::type_identity_t<M> message) const {
    const std::uint32_t place = world_->post(*channel_, edge_);
    StoreOf<Message>::of(*channel_->payloads).cells[place].object = std::move(message);
  }

  /// Removes the link at the end of the step. Messages that are on it still arrive.
  void unlink() const { world_->rewire(*channel_, channel_->graph.links()[edge_.link()], false); }

 protected:
  World* world_;
  Channel* channel_;
  Edge edge_;
};

template <class Message>
struct Arrival {
  const Message& value;
  /// Nothing if the sender has been removed since.
  std::optional<Peer> from;
};

/// What all kinds of link have in common.
class AnyLinks {
 public:
  /// The outgoing links, which for an undirected kind are all.
  std::size_t size() const { return channel_->graph.outgoing(world_->current).size(); }
  bool empty() const { return size() == 0; }
  bool directed() const { return channel_->graph.directed(); }
  Duration delay() const { return channel_->kind->delay; }
  /// The paths from this component along this kind of link.
  Paths paths() const { return {*world_, world_->current, channel_}; }

  /// Links this component to `other` at the end of the step, unless it is already.
  void link(Peer other) const { world_->rewire(*channel_, {world_->current, other.ref().slot}, true); }

  /// For the network.
  void bind(World& world, Channel& channel) {
    world_ = &world;
    channel_ = &channel;
  }
  Channel& channel() const { return *channel_; }

 protected:
  World* world_ = nullptr;
  Channel* channel_ = nullptr;
};

enum class Direction : std::uint8_t { either, directed, undirected };

/// A component's links of one kind: a range of the Neighbours to which they lead. They carry messages of the
/// type `Message`, and each of their two ends holds an `End`, a struct with SIMWEFT_FIELDS. Either may be
/// void.
template <class Message = void, class End = void, Direction Way = Direction::either>
class Links : public AnyLinks {
  struct MakeNeighbour {
    World* world;
    Channel* channel;
    const Edge* edges;
    Neighbour<Message, End> operator()(std::size_t at) const { return {*world, *channel, edges[at]}; }
  };
  struct MakeArrival {
    World* world;
    const Channel* channel;
    auto operator()(std::size_t position) const {
      const std::size_t at = channel->first + position;
      const ComponentRef from = channel->arrived[at].from;
      return Arrival<Message>{StoreOf<Message>::of(*channel->arrived_payloads).cells[at].object,
                              world->is_alive(from) ? std::optional(Peer(*world, from.slot)) : std::nullopt};
    }
  };

 public:
  /// In the order in which the links were made. For an undirected kind the two are the same.
  auto outgoing() const { return neighbours(channel_->graph.outgoing(world_->current)); }
  auto incoming() const { return neighbours(channel_->graph.incoming(world_->current)); }
  auto begin() const { return outgoing().begin(); }
  auto end() const { return outgoing().end(); }
  auto operator[](std::size_t position) const { return outgoing()[position]; }

  /// The outgoing link to `other`, if there is one.
  std::optional<Neighbour<Message, End>> to(Peer other) const {
    const std::optional<Edge> edge = channel_->graph.find({world_->current, other.ref().slot});
    return edge ? std::optional(Neighbour<Message, End>(*world_, *channel_, *edge)) : std::nullopt;
  }

  /// Sends a copy along each outgoing link.
  template <class M = Message>
  void send(const std::type_identity_t<M>& message) const {
    for (const auto& neighbour : *this) neighbour.send(message);
  }
  /// In `receive`, the Arrivals of this tag: by the tag at which they were sent, then the senders' age.
  auto received() const { return Sequence(MakeArrival{world_, channel_}, channel_->last - channel_->first); }

  using AnyLinks::link;
  /// Gives both ends of the new link these attributes.
  template <class E = End>
  void link(Peer other, const std::type_identity_t<E>& ends) const {
    world_->rewire(*channel_, {world_->current, other.ref().slot}, true, to_value(ends));
  }

  /// For the network.
  static KindUse use(std::string name) {
    static_assert(std::is_void_v<End> || HasFields<End>, "a link's end is a struct with SIMWEFT_FIELDS");
    return {std::move(name),
            Way == Direction::either ? std::nullopt : std::optional(Way == Direction::directed),
            StoredType::of<Message>(), StoredType::of<End>()};
  }

 private:
  auto neighbours(std::span<const Edge> edges) const {
    return Sequence(MakeNeighbour{world_, channel_, edges.data()}, edges.size());
  }
};

/// For a component that relies on the direction. With plain Links the scenario chooses.
template <class Message = void, class End = void>
using DirectedLinks = Links<Message, End, Direction::directed>;
template <class Message = void, class End = void>
using UndirectedLinks = Links<Message, End, Direction::undirected>;

}  // namespace simweft::network
