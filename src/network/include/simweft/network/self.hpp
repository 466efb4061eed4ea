#pragma once

#include <functional>

#include "simweft/devs/ports.hpp"
#include "simweft/network/links.hpp"

namespace simweft::network {

/// What a component of any type can know and do.
class AnySelf {
 public:
  explicit AnySelf(World& world) : world_(world) {}

  Time now() const { return world_.tag.time; }
  /// The date of now(), if the run has one for time 0.
  std::optional<Date> date() const;
  /// The network's common time step, or zero.
  Duration step() const { return world_.plan.step; }
  /// Its own stream, derived from its id, or for a clone from its parent's stream and its birth order.
  Random& random() const { return world_.identities[world_.current].random; }

  /// Itself as others see it.
  Peer me() const { return {world_, world_.current}; }
  std::string id() const { return me().id(); }
  Point position() const { return me().position(); }
  /// A living component, linked or not.
  std::optional<Peer> find(ComponentRef ref) const;
  std::optional<Peer> find(const std::string& id) const;
  /// The paths from this component along links of all kinds.
  Paths paths() const { return {world_, world_.current, nullptr}; }

  /// Sets its one timer, in place of any earlier setting. `never` clears it.
  void wake_after(Duration advance) const { world_.wake_after(advance); }

  /// These take effect at the end of the step. Removal takes its links too, and drops messages on their way
  /// to it.
  void move_to(Point point) const;
  void remove() const { world_.requests.removals.push_back(me().ref()); }

 protected:
  World& world_;
};

template <class C>
struct KindsOf {
  struct type {};
};
template <class C>
  requires requires { typename C::Kinds; }
struct KindsOf<C> {
  using type = typename C::Kinds;
};

/// The last argument of the hooks of a component C.
template <class C>
class Self : public AnySelf {
 public:
  using Edit = std::function<void(typename C::State& clone)>;

  Self(World& world, Pool& pool) : AnySelf(world) {
    Channel* const* channel = pool.channels.data();
    for_each_field(links, [&](const std::string&, AnyLinks& kind) { kind.bind(world, **channel++); });
    std::uint32_t position = 0;
    detail::for_each_port(out, [&](auto& port) {
      using Sort = detail::Target::Sort;
      port.bind(*world.letters,
                detail::Target(pool.tapped[position] ? Sort::outside : Sort::nowhere, position));
      ++position;
    });
  }

  /// Asks for a deep copy of the parameters, the state and the timer as they are at the end of the step,
  /// after which `edit` may change the copy. Its one link leads from this component to it, and is of the kind
  /// `parent` or of `kind`.
  void clone(Edit edit = {}) const { request_clone(world_.channels.front(), std::move(edit)); }
  void clone(const AnyLinks& kind, Edit edit = {}) const { request_clone(kind.channel(), std::move(edit)); }

  /// Its `Kinds` and its `Out`.
  typename KindsOf<C>::type links;
  detail::Out<C> out;

 private:
  void request_clone(Channel& channel, Edit edit) const {
    auto& request = world_.requests.clones.emplace_back(Requests::Clone{me().ref(), &channel});
    if (!edit) return;
    request.edit = [edit = std::move(edit)](void* state) { edit(*static_cast<typename C::State*>(state)); };
  }
};

}  // namespace simweft::network
