#pragma once

#include <vector>

#include "simweft/adapter/pacer.hpp"
#include "world.hpp"

namespace simweft::resolution {

/// Keeps one subscriber of the hierarchy's class up to date, at its own level and period or else at those of
/// each entity.
class Feed {
 public:
  Feed(World& world, std::size_t audience);

  /// Notes that the state of `entity` has changed.
  void notice(Entity entity, Tag tag);
  /// Notes that `entity` has gone live, or dormant, or has another period.
  void notice_seat(Entity entity, Tag tag);
  void flush(Time now);
  Time next() const { return state_.due.next(); }

  Value save() const;
  void restore(const Value& state);

 private:
  struct State {
    formal::Pacer due;
    std::vector<bool> announced;
    SIMWEFT_FIELDS(due, announced)
  };

  World& world_;
  const Audience& audience_;
  std::size_t port_;
  State state_;
};

/// Brings interactions to the entities that they are aimed at, whatever level those are at by then.
class Router {
 public:
  explicit Router(World& world) : world_(world) {}

  /// Throws an Error if the target is unknown.
  void accept(const formal::Class& formal, const Value& interaction);
  /// Sends on what was accepted. With `seats_changed`, also what was waiting for the end of a handover.
  void route(bool seats_changed);

  Value save() const { return to_value(waiting_); }
  void restore(const Value& state);

 private:
  struct Piece {
    Entity target;
    Value interaction;
  };

  /// `interaction` as it applies to the entities at `level`, or to the live ones.
  std::vector<Piece> aim(const formal::Class& formal, const Value& interaction, std::optional<Level> level);
  void tell_observers(const formal::Class& formal, const Value& interaction);
  void tell_owners(const formal::Class& formal, const Value& interaction);

  World& world_;
  std::vector<std::pair<const formal::Class*, Value>> accepted_;
  /// By the name of their class.
  std::vector<std::pair<std::string, Value>> waiting_;
};

}  // namespace simweft::resolution
