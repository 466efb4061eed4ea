#include "host_desk.hpp"

#include <fmt/format.h>

#include "simweft/bus/ranks.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/fom/generate.hpp"

namespace simweft::hla {
namespace {

Endpoint host_input(const CouplingScheme& scheme) {
  return scheme.input(fmt::format("{}.host", resolution::simulator_name));
}

}  // namespace

void add_host(CouplingScheme& scheme) {
  const Endpoint input = host_input(scheme);
  const unsigned rank = scheme.participants()[input.simulator].rank;
  scheme.link(
      {scheme.add("hosts on the federation", stand_in({{}, {scheme.input_port(input)}}), {}, rank, true), 0},
      input);
}

HostDesk::HostDesk(RtiLink& link, const fom::Fom& fom, const bus::Wiring& wiring, Duration step)
    : link_(link),
      request_(link, fom, fom::switch_request),
      response_(link, fom, fom::switch_response),
      step_(step),
      switches_(wiring.scheme().output(fmt::format("{}.switches", resolution::simulator_name)).port) {
  const auto route = std::ranges::find(wiring.routes(), &wiring.scheme().links().back(), &bus::Route::link);
  route_ = static_cast<std::uint32_t>(route - wiring.routes().begin());
  sender_ = route->sender;
  entities_ = route->receiver;
  request_.subscribe();
  response_.publish();
}

HostDesk::~HostDesk() {
  Problems().attempt({}, [&] {
    for (Request& request : open_) {
      request.stamp.reset();
      respond(request, {}, false, "the run has ended");
    }
  });
}

void HostDesk::hear(Event& event) {
  if (event.subject != request_.handle()) return;
  Request request{.number = 0};
  if (event.payload.time) request.stamp = Time::from_ns(std::get<std::int64_t>(*event.payload.time));
  try {
    if (const auto number = request_.fields(event.payload.data).front())
      request.number = request_.codec(0).decode(*number);
    const std::vector<Value> values = request_.decode(std::move(event.payload.data));
    if (values[1].is_none()) throw Error("it names no entity");
    request.wish = {values[1].text(), from_value<std::optional<std::string>>(values[2]),
                    from_value<std::optional<Duration>>(values[3]), fmt::format("federation #{}", ++count_)};
  } catch (const Error& error) {
    // A stranger's mistake does not end the run.
    request.stamp.reset();
    return respond(request, {}, false, error.message());
  }
  open_.push_back(std::move(request));
}

void HostDesk::deliver(Time earliest, Tag last, std::vector<bus::Delivery>& deliveries) {
  for (Request& request : open_) {
    if (std::exchange(request.delivered, true)) continue;
    const Tag tag{next_multiple(std::max(earliest, request.stamp.value_or(earliest)), step_), 0};
    if (tag < last) deliveries.push_back({tag, tag, sender_, ++delivered_, route_, to_value(request.wish)});
  }
}

void HostDesk::answer(std::span<const bus::Entry> entries) {
  std::erase_if(open_, [&](const Request& request) {
    std::optional<Time> time;
    std::string reason;
    for (const bus::Entry& entry : entries) {
      if (entry.what != bus::Entry::What::sent || entry.station != entities_ || entry.index != switches_)
        continue;
      const auto record = from_value<resolution::SwitchRecord>(entry.value);
      if (record.by != request.wish.by) continue;
      time = entry.tag.time;
      if (record.verdict == resolution::Verdict::refused && reason.empty())
        reason = fmt::format("{}: {}", record.entity, record.reason);
    }
    if (time) respond(request, *time, reason.empty(), reason);
    return time.has_value();
  });
}

void HostDesk::respond(const Request& request, Time time, bool accepted, const std::string& reason) {
  Payload payload{response_.encode({request.number, accepted, reason})};
  if (request.stamp) payload.time = std::max(time, granted_ + 1ns).ns();
  link_.send(response_.handle(), payload);
}

}  // namespace simweft::hla
