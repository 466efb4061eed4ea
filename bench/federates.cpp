#include <fmt/format.h>

#include <future>

#include "simweft/bus/letter.hpp"
#include "simweft/fom/generate.hpp"
#include "simweft/hla/link.hpp"
#include "simweft/scenario/run.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

using What = hla::Event::What;

/// A federate as one writes it by hand around a simulator: an interaction for each message, and fixed windows
/// or next-message requests. It checks nothing, and gathers no digest or result.
class PlainFederate {
 public:
  PlainFederate(const Scenario& scenario, bus::StationId self, const std::string& address)
      : run_(scenario, monitor_),
        wiring_(run_.scheme()),
        station_(wiring_, rules_, self),
        self_(self),
        until_(scenario.provenance().until),
        link_(hla::connect(address)) {
    const std::string name = "HLAinteractionRoot.Message";
    fom::Fom fom;
    fom.name = "Plain";
    fom::add_class(fom, name, std::vector<Member>{{"content", {Kind::bytes}}}, "A message.");
    link_->join({"plain", wiring_.participant(self).name, {fom::to_xml(fom)}});
    subject_ = link_->interaction_class(name);
    content_ = link_->parameter(subject_, "content");
    link_->publish_interactions(subject_);
    link_->subscribe_interactions(subject_);
  }

  /// Returns how many messages it sent.
  std::int64_t run(hla::Advance how) {
    const Duration delay = std::ranges::min(wiring_.routes(), {}, &bus::Route::delay).delay;
    link_->regulate(how == hla::Advance::tar ? 1 : delay.ns());
    await(What::regulating);
    link_->constrain();
    await(What::constrained);
    if (self_ == 0) {
      while (!link_->has_joined(wiring_.participant(1).name)) link_->poll(1ms);
      link_->register_point("go", {});
    }
    await(What::point_announced);
    link_->achieve_point("go");
    await(What::synchronised);

    station_.start();
    for (Time time; work_until(time), time < until_;) {
      const Time wanted = how == hla::Advance::nmr ? station_.due().time : time + delay;
      link_->request_advance(std::min(wanted, until_).ns(), how);
      time = Time::from_ns(std::get<std::int64_t>(*await(What::granted).payload.time));
    }
    return sent_;
  }

 private:
  hla::Event await(What what) {
    for (;;) {
      std::optional<hla::Event> event = link_->poll(1s);
      if (event && event->what == What::point_announced) announced_ = true;
      if (what == What::point_announced && announced_) return {};
      if (event && event->what == what) return std::move(*event);
      if (!event || event->what != What::received) continue;
      std::string_view bytes = event->payload.data.front().bytes;
      station_.inbox().push(letter::take<bus::Delivery>(bytes));
    }
  }

  void work_until(Time time) {
    bus::Outbox outbox;
    const Tag end{time + 1ns, 0};
    station_.advance(end, end, outbox, [] { return false; });
    for (const bus::Delivery& delivery : outbox.deliveries) {
      if (delivery.arrival.time > until_) continue;
      hla::Payload payload{.data = {{content_}}, .time = delivery.arrival.time.ns()};
      letter::put(payload.data.front().bytes, delivery);
      link_->send(subject_, payload);
      ++sent_;
    }
  }

  Monitor monitor_;
  Run run_;
  bus::Wiring wiring_;
  bus::StationRules rules_{BusOptions().max_microsteps};
  bus::Station station_;
  bus::StationId self_;
  Time until_;
  std::unique_ptr<hla::RtiLink> link_;
  hla::Handle subject_ = 0;
  hla::Handle content_ = 0;
  bool announced_ = false;
  std::int64_t sent_ = 0;
};

}  // namespace

/// A scenario of two simulators that are linked to each other: as Simweft's federates, and as hand-written
/// ones with each way of advancing. All times include joining and resigning.
Figures federates(const Arguments& arguments) {
  const std::string& address = arguments.words[3];
  Monitor monitor;
  const Override until[] = {make_override("run.until", arguments.words[2], "UNTIL")};
  const Scenario scenario(ScenarioFile(arguments.words[1]), until, monitor);
  Timer timer;
  const Outcome outcome = Run(scenario, monitor, {.rti = RtiOptions{address}}).execute().result.outcome;
  if (outcome.failure) throw Error(outcome.failure->what());
  Figures figures{{"run_s", timer.lap()}, {"digest", outcome.digest}};
  if (outcome.wall_seconds.size() != 2) throw Error("the scenario must have two simulators");
  for (const auto& [name, how] : {std::pair{"tar", hla::Advance::tar}, {"nmr", hla::Advance::nmr}}) {
    const auto federate = [&, how = how](bus::StationId id) {
      return PlainFederate(scenario, id, address).run(how);
    };
    auto other = std::async(std::launch::async, federate, 1);
    const std::int64_t own = federate(0);
    figures.push_back({fmt::format("plain_{}_messages", name), own + other.get()});
    figures.push_back({fmt::format("plain_{}_s", name), timer.lap()});
  }
  return figures;
}

}  // namespace simweft::bench
