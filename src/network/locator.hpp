#pragma once

#include <memory>
#include <span>
#include <vector>

#include "simweft/network/detail/world.hpp"

namespace simweft::network {

/// A spatial index of the components of some pools. It is built when it is first asked, and again once enough
/// has changed; its answers never depend on when that was.
class Locator {
 public:
  /// A component with its position in space, where straight lines rank distances on the Earth too.
  struct Spot {
    std::array<double, 3> at;
    Slot slot;
  };

  Locator(const World& world, std::vector<std::uint32_t> pools);
  Locator(Locator&&) noexcept;
  ~Locator();

  /// The component in `slot` was born, moved or removed.
  void changed(Slot slot);
  void forget();

  Spot spot(Slot slot) const;
  /// All components, in an order that keeps near ones together. Valid until changed() is called.
  std::span<const Spot> spots();

  /// These append components other than `centre`. Of equally near ones, the older are taken.
  void within(const Spot& centre, double metres, std::vector<Slot>& found);
  void nearest(const Spot& centre, std::size_t count, std::vector<Slot>& found);

 private:
  struct Index;

  void build();
  template <class Results>
  void search(const Spot& centre, Results& results);

  const World& world_;
  std::vector<std::uint32_t> pools_;
  std::unique_ptr<Index> index_;
  /// The slots about which the index is wrong, as flags and as a list.
  std::vector<bool> is_stale_;
  std::vector<Slot> stale_;
};

}  // namespace simweft::network
