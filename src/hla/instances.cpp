#include "instances.hpp"

#include <algorithm>

namespace simweft::hla {

void Instances::reserve(const std::string& name) {
  // The standard keeps "HLA" for itself, and RTIs differ on other scripts.
  const bool legal = !name.empty() && !name.starts_with("HLA") && !name.starts_with("Simweft.") &&
                     std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
  if (!legal || handles_.contains(name) || !reservations_.emplace(name, false).second) return;
  ++unanswered_;
  session_.link().reserve_name(name);
}

void Instances::reserve_all() {
  if (unanswered_ > 0) session_.wait([&] { return unanswered_ == 0; }, "the RTI");
}

void Instances::update(const Subject& subject, const std::string& name, Fields fields, Time time) {
  const auto [place, is_new] = handles_.try_emplace(name);
  if (is_new) {
    const auto reservation = reservations_.extract(name);
    const bool named = reservation && reservation.mapped();
    place->second = session_.link().register_object(subject.handle(), named ? name : "");
    instances_[place->second] = {&subject, Fields(subject.size())};
  }
  Fields& latest = instances_[place->second].latest;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i]) latest[i] = fields[i];
  }
  const Payload payload{.data = subject.data(std::move(fields)), .time = time.ns()};
  if (!payload.data.empty()) session_.link().update(place->second, payload);
}

void Instances::remove(const std::string& name, Time time) {
  const Handle object = handles_.extract(name).mapped();
  instances_.erase(object);
  session_.link().delete_object(object, {.time = time.ns()});
}

void Instances::hear(const Event& event) {
  if (event.what == Event::What::name_reserved || event.what == Event::What::name_refused) {
    const auto reservation = reservations_.find(event.name);
    if (reservation == reservations_.end()) return;
    reservation->second = event.what == Event::What::name_reserved;
    --unanswered_;
  } else if (const auto found = instances_.find(event.object);
             found != instances_.end() && event.what == Event::What::values_wanted) {
    const auto& [subject, latest] = found->second;
    Fields wanted = subject->fields(event.payload.data);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i]) wanted[i] = latest[i];
    }
    const Payload payload{subject->data(std::move(wanted))};
    if (!payload.data.empty()) session_.link().update(event.object, payload);
  }
}

}  // namespace simweft::hla
