#pragma once

#include <algorithm>
#include <vector>

#include "simweft/bus/wiring.hpp"
#include "simweft/core/fields.hpp"
#include "simweft/core/fifo.hpp"

namespace simweft::bus {

/// (x, t): a message on its way along one link, already in its receiver's type.
struct Delivery {
  Tag arrival;
  Tag sent;
  StationId sender = 0;
  /// Counts the deliveries of the sender's step: by order of sending, then by the order of the links.
  std::uint32_t sequence = 0;
  /// A position in Wiring::routes(), or `from_outside` plus the receiver's input port.
  std::uint32_t route = 0;
  Value value;
  SIMWEFT_FIELDS(arrival, sent, sender, sequence, route, value)

  static constexpr std::uint32_t from_outside = 1U << 31;
  bool has_route() const { return route < from_outside; }

  /// Rule 5.
  bool precedes(const Delivery& other) const {
    if (arrival != other.arrival) return arrival < other.arrival;
    return std::tie(sent, sender, sequence) < std::tie(other.sent, other.sender, other.sequence);
  }
};

/// The deliveries that wait for one simulator. They leave in the order of rule 5, whatever the order in which
/// they came.
class Inbox {
 public:
  /// The earliest arrival, or never_tag.
  Tag first() const { return first_; }
  std::size_t size() const { return ordered_.size() + heap_.size(); }

  void push(Delivery&& delivery) {
    first_ = std::min(first_, delivery.arrival);
    if (ordered_.empty() || ordered_.back().precedes(delivery)) return ordered_.push(std::move(delivery));
    heap_.push_back(std::move(delivery));
    std::ranges::push_heap(heap_, follows);
  }

  /// Takes out the first delivery, which must exist, and hands it to `use`.
  template <class Use>
  void pop(Use use) {
    if (heap_.empty() || (!ordered_.empty() && ordered_.front().precedes(heap_.front()))) {
      use(ordered_.front());
      ordered_.pop();
    } else {
      std::ranges::pop_heap(heap_, follows);
      use(heap_.back());
      heap_.pop_back();
    }
    first_ = ordered_.empty() ? never_tag : ordered_.front().arrival;
    if (!heap_.empty()) first_ = std::min(first_, heap_.front().arrival);
  }

  /// A copy of all that wait, in order.
  std::vector<Delivery> contents() const {
    std::vector<Delivery> all = heap_;
    all.insert(all.end(), ordered_.begin(), ordered_.end());
    std::ranges::sort(all, &Delivery::precedes);
    return all;
  }

 private:
  static bool follows(const Delivery& a, const Delivery& b) { return b.precedes(a); }

  Tag first_ = never_tag;
  /// Most deliveries come in order, and only the others pay for the heap.
  Fifo<Delivery> ordered_;
  std::vector<Delivery> heap_;
};

}  // namespace simweft::bus
