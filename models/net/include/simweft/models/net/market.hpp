#pragma once

#include "simweft/network/component.hpp"

namespace simweft::net {

/// A producer, a wholesaler or a retailer. It reorders whatever it sells or is asked for, in equal parts from
/// its suppliers, or with none makes it. Buyers wait for what is out of stock, while customers go away.
struct Trader {
  /// The most that it makes, and what its customers want.
  Quantity<"kg/d"> production, demand;
  /// Each step's demand is drawn evenly from this share below the mean to this share above it.
  double variation = 0;
  SIMWEFT_FIELDS(production, demand, variation)

  /// At the seller's end of a link.
  struct Account {
    Quantity<"kg"> owed;
    SIMWEFT_FIELDS(owed)
  };
  struct State {
    Quantity<"kg"> stock, to_make;
    /// Totals. `forwarded` is what it has shipped less what it has received.
    Quantity<"kg"> made, sold, missed, forwarded;
    SIMWEFT_FIELDS(stock, to_make, made, sold, missed, forwarded)
  };
  /// Each link of `orders` needs one of `goods` that leads the other way.
  struct Kinds {
    network::DirectedLinks<double, Account> goods;
    network::DirectedLinks<double> orders;
    SIMWEFT_FIELDS(goods, orders)
  };

  void validate() const;
  void init(State& s) const;
  void receive(State& s, network::Self<Trader>& self) const;
  void step(State& s, network::Self<Trader>& self) const;
};

}  // namespace simweft::net
