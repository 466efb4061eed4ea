#include "simweft/bus/ledger.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "simweft/core/codec.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::bus {
namespace {

Failure observer_failure(const Entry& entry) {
  return {entry.tag, entry.station, current_run_error({}, entry.tag)};
}

}  // namespace

Ledger::Ledger(const Wiring& wiring) : wiring_(wiring), hashes_(wiring.size()), held_(wiring.size()) {
  for (StationId station = 0; station < wiring.size(); ++station) {
    for (const Port& port : wiring.participant(station).simulator->ports().outputs) {
      port_hashes_.push_back(hash_bytes(port.name));
    }
  }
}

void Ledger::trace(Tracer& tracer, const StationRules& rules) {
  tracer_ = &tracer;
  rules_ = &rules;
}

void Ledger::trace_undelivered(const Delivery& delivery) const {
  if (tracer_ == nullptr || !delivery.has_route() || !rules_->traces(delivery.sent.time)) return;
  tracer_->undelivered(delivery.arrival, *wiring_.routes()[delivery.route].link, delivery.sent,
                       delivery.value);
}

void Ledger::hold(std::vector<Entry>& entries) {
  for (Entry& entry : entries) {
    Fifo<Entry>& held = held_[entry.station];
    if (held.empty()) {
      turns_.emplace_back(entry);
      std::ranges::push_heap(turns_, std::greater{});
    }
    held.push(std::move(entry));
  }
  entries.clear();
}

std::optional<Failure> Ledger::commit_before(Tag end) {
  while (!turns_.empty() && turns_.front().tag < end) {
    Fifo<Entry>& held = held_[turns_.front().station];
    try {
      commit(held.front());
    } catch (...) {
      return observer_failure(held.front());
    }
    held.pop();
    std::ranges::pop_heap(turns_, std::greater{});
    turns_.pop_back();
    if (held.empty()) continue;
    turns_.emplace_back(held.front());
    std::ranges::push_heap(turns_, std::greater{});
  }
  return std::nullopt;
}

std::optional<Failure> Ledger::commit(std::vector<Entry>& entries) {
  for (const Entry& entry : entries) {
    try {
      commit(entry);
    } catch (...) {
      return observer_failure(entry);
    }
  }
  entries.clear();
  return std::nullopt;
}

void Ledger::commit(const Entry& entry) {
  switch (entry.what) {
    case Entry::What::sent:
      return commit_sent(entry);
    case Entry::What::delivered:
      return tracer_->delivered(entry.tag, *wiring_.routes()[entry.index].link,
                                from_value<Tag>(entry.value.at("sent")), entry.value.at("value"));
    case Entry::What::stepped:
      return tracer_->stepped(entry.tag, wiring_.position(entry.station), entry.value);
    case Entry::What::looping:
      if (std::exchange(loop_time_, entry.tag.time) != entry.tag.time) loop_names_.clear();
      for (const Value& name : entry.value.items()) loop_names_.insert(name.text());
  }
}

void Ledger::commit_sent(const Entry& entry) {
  const std::array<std::uint64_t, 3> head{static_cast<std::uint64_t>(entry.tag.time.ns()),
                                          entry.tag.microstep,
                                          port_hashes_[wiring_.port_number(entry.station, entry.index)]};
  bytes_.resize(sizeof head);
  std::memcpy(bytes_.data(), head.data(), sizeof head);
  encode(bytes_, entry.value);
  hashes_[entry.station] = hash_bytes(bytes_, hashes_[entry.station]);

  const Endpoint from{wiring_.position(entry.station), entry.index};
  if (!observers_.empty() && !wiring_.participant(entry.station).hidden) {
    for (Observer* observer : observers_) observer->sent(entry.tag, from, entry.value);
  }
  if (tracer_ != nullptr && rules_->traces(entry.tag.time) &&
      wiring_.routes(entry.station, entry.index).empty()) {
    tracer_->dropped(entry.tag, from, entry.value);
  }
}

RunError Ledger::loop_error(Tag tag) const {
  constexpr std::size_t shown = 20;
  std::vector<std::string> names(loop_names_.begin(), loop_names_.end());
  if (names.size() > shown) {
    names.resize(shown);
    names.push_back(fmt::format("and {} more", loop_names_.size() - shown));
  }
  return {{},
          tag,
          fmt::format("time stands still in a loop of {}", fmt::join(names, ", ")),
          "put a delay on a link or a time advance in the loop; if the loop does end, raise "
          "`run.max_microsteps`"};
}

std::string Ledger::digest() const {
  std::string bytes;
  for (StationId station = 0; station < wiring_.size(); ++station) {
    if (hashes_[station] == 0) continue;
    encode(bytes, wiring_.participant(station).name);
    encode(bytes, hashes_[station]);
  }
  if (outside_hash != 0) encode(bytes, outside_hash);
  return to_hex(hash_bytes(bytes));
}

}  // namespace simweft::bus
