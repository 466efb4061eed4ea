#include "simweft/models/net/market.hpp"

#include <algorithm>

#include "simweft/network/checks.hpp"

namespace simweft::net {

using namespace network;

namespace {

void reorder(Trader::State& s, Self<Trader>& self, double amount) {
  if (self.links.orders.empty()) {
    s.to_make += amount;
  } else if (amount > 0) {
    self.links.orders.send(amount / static_cast<double>(self.links.orders.size()));
  }
}

/// A stock that is too small is shared in proportion to what each buyer is owed.
void ship_owed(Trader::State& s, Self<Trader>& self) {
  double owed = 0;
  for (const auto& buyer : self.links.goods) owed += buyer.here().owed;
  if (owed <= 0 || s.stock <= 0) return;
  const double share = std::min(s.stock / owed, 1.0);
  for (const auto& buyer : self.links.goods) {
    const double amount = share * buyer.here().owed;
    if (amount <= 0) continue;
    buyer.send(amount);
    buyer.edit().owed -= amount;
    s.forwarded += amount;
  }
  s.stock = std::max(s.stock - owed, 0.0);
}

}  // namespace

void Trader::validate() const {
  check_not_negative("production", production);
  check_not_negative("demand", demand);
  check_share("variation", variation);
}

void Trader::init(State& s) const {
  if (!(s.stock >= 0)) throw Error("`stock` must not be negative");
}

void Trader::receive(State& s, Self<Trader>& self) const {
  const double delivered = total_received(self.links.goods);
  s.stock += delivered;
  s.forwarded -= delivered;
  for (const auto& [amount, from] : self.links.orders.received()) {
    if (!from) continue;
    const auto buyer = self.links.goods.to(*from);
    if (!buyer) throw Error("got an order from `" + from->id() + "`, but has no link of `goods` to it");
    buyer->edit().owed += amount;
  }
  reorder(s, self, total_received(self.links.orders));
  ship_owed(s, self);
}

void Trader::step(State& s, Self<Trader>& self) const {
  const double days = self.step().seconds() / 86400;
  const double made = std::min<double>(s.to_make, production * days);
  s.to_make -= made;
  s.made += made;
  s.stock += made;
  const double wanted = demand * days * (1 + variation * (2 * self.random().uniform() - 1));
  const double sold = std::min<double>(wanted, s.stock);
  s.stock -= sold;
  s.sold += sold;
  s.missed += wanted - sold;
  reorder(s, self, sold);
  ship_owed(s, self);
}

}  // namespace simweft::net
