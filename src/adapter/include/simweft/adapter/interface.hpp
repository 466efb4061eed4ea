#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/adapter/formal.hpp"

namespace simweft::formal {

/// Ties ports of a model to a class, in one direction.
struct Binding {
  /// Its key in the scenario.
  std::string name;
  /// The model's port. If that is no record, list of records or `any`, the model's ports themselves are the
  /// fields that `map` speaks of.
  std::string port;
  /// Whether `port` was written out, rather than taken from the name.
  bool names_port = false;
  std::shared_ptr<const Class> formal;
  /// A table of `destination = source`, as written.
  Setting map{Setting::Form::table};
  Duration delay;

  /// For a publication: whether it may give each attribute, whether it must, and the condition that a message
  /// has to meet.
  std::vector<bool> gives;
  std::vector<bool> must_give;
  std::string where;

  /// For a subscription: patterns for the ids that it wants, its level, and the least time between updates.
  std::vector<std::string> entities;
  std::string level;
  std::optional<Duration> period;

  /// The table as written, for the places of its keys.
  Setting written;
  const Location& at(std::string_view key) const;

  /// The names of the adapter's ports for it.
  std::string publish_port() const { return "publish." + name; }
  std::string subscribe_port() const { return "subscribe." + name; }
};

/// Says that a simulator simulates entities while they are at certain levels, and how it hears of switches.
struct Ownership {
  std::vector<std::string> levels;
  /// Patterns; empty for all entities.
  std::vector<std::string> entities;
  /// By Action. An action without a binding does not reach the model.
  std::vector<std::optional<Binding>> actions;
  Location levels_at;
  Location entities_at;

  /// The adapter's input for orders, and its output for the ids that the model has let go.
  static constexpr std::string_view order_port = "owns.order";
  static constexpr std::string_view released_port = "owns.released";
};

/// How one simulator takes part in the formal data.
struct Interface {
  std::string simulator;
  std::vector<Binding> publications;
  std::vector<Binding> subscriptions;
  std::optional<Ownership> owns;
  /// The hierarchy's class if there is `owns`.
  std::shared_ptr<const Class> owned;

  bool empty() const { return publications.empty() && subscriptions.empty() && !owns; }
};

/// Reads `publish`, `subscribe` and `owns` from a simulator's table. Faulty bindings are left out.
Interface read_interface(std::string simulator, Section& section, const Classes& classes);

}  // namespace simweft::formal
