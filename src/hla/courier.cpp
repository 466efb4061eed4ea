#include "courier.hpp"

#include <fmt/format.h>

#include "simweft/bus/letter.hpp"
#include "simweft/fom/generate.hpp"

namespace simweft::hla {

using What = Event::What;

Courier::Courier(Session& session, unsigned self, const Federation& federation, const fom::Fom& fom,
                 const CouplingScheme& scheme, const FormalPorts& ports)
    : session_(session),
      self_(self),
      federation_(federation),
      wiring_(scheme),
      instances_(session),
      manifests_(session.size()) {
  open_channels(fom, ports);
  if (fom.classes.contains(fom::switch_request) && scheme.participants().back().rank == self)
    desk_.emplace(session.link(), fom, wiring_, federation.hosts.empty() ? Duration{} : federation.host_step);
  session.listener = [this](Event& event) { hear(event); };
}

void Courier::open_channels(const fom::Fom& fom, const FormalPorts& ports) {
  const CouplingScheme& scheme = wiring_.scheme();
  const auto class_of = [&](Endpoint from) {
    const auto formal = ports.find(scheme.output_path(from));
    return formal == ports.end() ? fom::port_class(scheme, from) : fom::formal_class(*formal->second);
  };
  std::map<std::string, std::set<Endpoint>> sources;
  for (const bus::Route& route : wiring_.routes()) {
    if (home(route.sender) != home(route.receiver))
      sources[class_of(route.link->from)].insert(route.link->from);
  }
  std::set<const Subject*> published;
  for (const bus::Route& route : wiring_.routes()) {
    const bool sends = home(route.sender) == self_;
    if (sends == (home(route.receiver) == self_)) continue;
    const Endpoint from = route.link->from;
    const std::string name = class_of(from);
    const std::string path = scheme.output_path(from);
    const Subject& subject = subjects_.try_emplace(name, session_.link(), fom, name).first->second;
    channels_.try_emplace(wiring_.port_number(route.sender, from.port), subject,
                          scheme.output_port(from).type, ports.contains(path),
                          sources[name].size() > 1 ? "@" + path : "");
    auto& subscribed = subject.is_object() ? object_classes_ : interactions_;
    if (sends && published.insert(&subject).second) subject.publish();
    if (!sends && subscribed.emplace(subject.handle(), &subject).second) subject.subscribe();
  }
}

void Courier::synchronise() {
  RtiLink& link = session_.link();
  // What is sent within a window arrives after it, and a federate's time is the window's last nanosecond.
  link.regulate(std::int64_t{1});
  await(What::regulating, "the RTI");
  link.constrain();
  await(What::constrained, "the RTI");
  if (granted_ > Time{}) {
    throw Error(fmt::format("the federation {} is already at {}", federation_.name, to_string(granted_)),
                "end its other federates, or give this run another `federation.name`");
  }
  if (self_ == 0) {
    std::vector<std::string> all = federation_.federates;
    for (const std::string& host : federation_.hosts) {
      session_.wait([&] { return link.has_joined(host); }, host + " to join");
      all.push_back(host);
    }
    link.register_point(point, all);
  }
  const std::string others =
      federation_.hosts.empty() ? "the other federates" : fmt::to_string(fmt::join(federation_.hosts, ", "));
  await(What::point_announced, others + " to join");
  link.achieve_point(point);
  await(What::synchronised, fmt::format("{} to achieve {}", others, point));
}

void Courier::await(What what, const std::string& whom) {
  session_.wait([&] { return signals_.contains(what); }, whom);
  signals_.erase(what);
}

void Courier::hear(Event& event) {
  const auto find = [](const auto& subjects, Handle handle) {
    const auto found = subjects.find(handle);
    return found == subjects.end() ? nullptr : found->second;
  };
  switch (event.what) {
    case What::discovered:
      objects_[event.object] = find(object_classes_, event.subject);
      return;
    case What::removed:
      objects_.erase(event.object);
      return;
    case What::reflected:
      if (const Subject* subject = find(objects_, event.object)) keep(*subject, event);
      return;
    case What::received:
      if (const Subject* subject = find(interactions_, event.subject)) return keep(*subject, event);
      if (desk_) desk_->hear(event);
      return;
    case What::regulating:
    case What::constrained:
    case What::granted:
      if (!event.payload.time || !std::holds_alternative<std::int64_t>(*event.payload.time))
        throw Error(fmt::format("the federation {} does not use HLAinteger64Time", federation_.name));
      granted_ = Time::from_ns(std::get<std::int64_t>(*event.payload.time));
      if (desk_) desk_->granted(granted_);
      signals_.insert(event.what);
      return;
    case What::point_refused:
      throw Error(
          fmt::format("the federation {} has a synchronisation point {} already", federation_.name, point),
          "end its other federates, or give this run another `federation.name`");
    case What::point_announced:
    case What::synchronised:
      if (event.name == point) signals_.insert(event.what);
      return;
    default:
      instances_.hear(event);
  }
}

void Courier::keep(const Subject& subject, Event& event) {
  if (!event.payload.time) return;
  Fields fields = subject.fields(std::move(event.payload.data));
  Arrival& arrival =
      arrived_[{Time::from_ns(std::get<std::int64_t>(*event.payload.time)), subject.hash(fields)}];
  if (arrival.count++ == 0) arrival.fields = std::move(fields);
}

/// The earliest arrival of a message at another federate.
Time Courier::due(const bus::Entry& entry) const {
  Time due = never;
  for (const bus::Route& route : wiring_.routes(entry.station, entry.index)) {
    if (home(route.receiver) != self_)
      due = std::min(due, bus::arrival_tag(entry.tag, route.delay, route.step).time);
  }
  return due;
}

void Courier::send(std::span<const bus::Entry> entries, Tag end) {
  if (desk_) desk_->answer(entries);
  std::vector<std::pair<const bus::Entry*, Notice>> leaving;
  Notice step{.sent = never_tag};
  for (const bus::Entry& entry : entries) {
    if (entry.what != bus::Entry::What::sent) continue;
    if (entry.tag != step.sent || entry.station != step.sender)
      step = {.sent = entry.tag, .sender = entry.station};
    step.port = entry.index;
    step.due = due(entry);
    if (Tag{step.due, 0} < end) {
      leaving.emplace_back(&entry, step);
      const Channel& channel = channels_.at(wiring_.port_number(entry.station, entry.index));
      if (channel.subject().is_object()) instances_.reserve(channel.object_name(entry.value));
    }
    step.sequence += static_cast<std::uint32_t>(wiring_.routes(entry.station, entry.index).size());
  }
  instances_.reserve_all();
  for (const auto& [entry, notice] : leaving) post(*entry, notice);
}

void Courier::post(const bus::Entry& entry, Notice notice) {
  const Channel& channel = channels_.at(wiring_.port_number(entry.station, entry.index));
  const Subject& subject = channel.subject();
  auto [fields, rest] = channel.pack(entry.value);
  notice.number = ++posted_;
  notice.hash = subject.hash(fields);
  notice.carried =
      !subject.is_object() || std::ranges::any_of(fields, &Fields::value_type::has_value) ? 1 : 0;
  if (subject.is_object()) {
    const std::string name = channel.object_name(entry.value);
    instances_.update(subject, name, std::move(fields), notice.due);
    // At the same timestamp an RTI might remove the object before it reflects the update.
    if (Channel::removes(entry.value)) instances_.remove(name, notice.due + 1ns);
  } else {
    session_.link().send(subject.handle(),
                         {.data = subject.data(std::move(fields)), .time = notice.due.ns()});
  }
  std::set<unsigned> told{self_};
  for (const bus::Route& route : wiring_.routes(entry.station, entry.index)) {
    if (told.insert(home(route.receiver)).second)
      letter::put_all(manifests_[home(route.receiver)], true, notice, rest);
  }
}

void Courier::write_manifest(unsigned to, std::string& out) {
  letter::put(out += manifests_[to], false);
  manifests_[to].clear();
}

void Courier::read_manifest(unsigned /*from*/, std::string_view& in) {
  while (letter::take<bool>(in)) {
    const auto notice = letter::take<Notice>(in);
    expected_.emplace(notice.due, std::pair(notice, letter::take<Value>(in)));
  }
}

Time Courier::opening(Time from) const {
  return federation_.hosts.empty() ? never : next_multiple(from, federation_.host_step);
}

void Courier::request(Time end) {
  requested_ = end - 1ns;
  if (requested_ > granted_) session_.link().request_advance(requested_.ns(), federation_.advance);
}

void Courier::collect(Tag floor, Time earliest, Tag last, std::vector<bus::Delivery>& deliveries) {
  // An NMR is granted at the next message, and has to be made again.
  for (bool pending = requested_ > granted_; pending || signals_.contains(What::granted);) {
    await(What::granted,
          federation_.hosts.empty() ? "the RTI's grant" : fmt::to_string(fmt::join(federation_.hosts, ", ")));
    pending = requested_ > granted_;
    if (pending) session_.link().request_advance(requested_.ns(), federation_.advance);
  }
  while (!expected_.empty() && expected_.begin()->first <= granted_) {
    auto node = expected_.extract(expected_.begin());
    auto& [notice, rest] = node.mapped();
    const Value value = claim(notice, std::move(rest), floor);
    for (const bus::Route& route : wiring_.routes(notice.sender, notice.port)) {
      const Tag arrival = bus::arrival_tag(notice.sent, route.delay, route.step);
      const std::uint32_t sequence = notice.sequence++;
      if (home(route.receiver) != self_ || arrival >= last) continue;
      deliveries.push_back({arrival, notice.sent, notice.sender, sequence,
                            static_cast<std::uint32_t>(&route - wiring_.routes().data()),
                            route.transforms ? route.link->transform(value, notice.sent.time) : value});
    }
  }
  // The rest was meant for others, or came from strangers.
  arrived_.clear();
  if (desk_) desk_->deliver(earliest, last, deliveries);
}

Value Courier::claim(const Notice& notice, Value rest, Tag floor) {
  const Channel& channel = channels_.at(wiring_.port_number(notice.sender, notice.port));
  if (notice.carried == 0) return channel.unpack({Fields(channel.subject().size()), std::move(rest)});
  Arrival& arrival = arrived_[{notice.due, notice.hash}];
  if (arrival.count-- > 0) return channel.unpack({arrival.fields, std::move(rest)});
  session_.check_health();
  throw RunError(session_.federate(self_), floor,
                 fmt::format("the RTI has lost message {} of the federate {}, from {} and due at {}",
                             notice.number, session_.federate(home(notice.sender)),
                             wiring_.scheme().output_path({wiring_.position(notice.sender), notice.port}),
                             to_string(notice.due)),
                 federation_.advance == Advance::nmr
                     ? "some RTIs lose messages under NMR: use `advance = \"tar\"`"
                     : "");
}

}  // namespace simweft::hla
