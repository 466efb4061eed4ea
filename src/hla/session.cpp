#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "simweft/bus/letter.hpp"
#include "simweft/fom/generate.hpp"
#include "simweft/mpi/job.hpp"

namespace simweft::hla {
namespace {

constexpr std::string_view presence_class = "HLAobjectRoot.Simweft.Federate";
constexpr std::string_view note_class = "HLAinteractionRoot.Simweft.Letter";

/// How long one call waits for a callback.
constexpr auto nap = 5ms;
/// How long a federate or the RTI may be silent before something is done about it.
constexpr auto lull = 200ms;

}  // namespace

Session::Session(const std::string& name, fom::Fom& fom, const Federation& federation,
                 const Membership& membership, Monitor& monitor)
    : federation_(federation),
      membership_(membership),
      monitor_(monitor),
      link_(membership.connect()),
      peers_(federation.federates.size()),
      order_(peers_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  self_ = self();
  const Member content{"content", {Kind::bytes}};
  fom::add_class(fom, std::string(presence_class), std::vector<Member>{{"name", {Kind::string}}, content},
                 "One of Simweft's federates.", fom::Order::receive);
  fom::add_class(fom, std::string(note_class), std::vector{content},
                 "What Simweft's federates tell each other about times, messages and results.",
                 fom::Order::receive);
  link_->join(
      {.federation = name, .federate = membership.name, .modules = {fom::to_xml(fom)}, .afresh = true});
  for (const Subject* subject :
       {&presence_.emplace(*link_, fom, presence_class), &note_.emplace(*link_, fom, note_class)}) {
    subject->publish();
    subject->subscribe();
  }
  peers_[self_].object = own_.emplace_back(link_->register_object(presence_->handle(), {}));
  peers_[self_].wants_results = membership.wants_results;
}

Session::~Session() { say_farewell({}); }

void Session::abandon() { say_farewell(mpi::current_error_letter()); }

void Session::say_farewell(const std::string& reason) noexcept {
  if (!met_ || std::exchange(gone_, true)) return;
  // Without it the others learn a moment later that this federate is gone.
  Problems().attempt({}, [&] {
    flush();
    post(Note::farewell, reason);
  });
}

unsigned Session::rank_of(const std::string& federate) const {
  const auto named = [&](std::uint32_t peer) { return federation_.federates[peer] == federate; };
  return static_cast<unsigned>(std::ranges::find_if(order_, named) - order_.begin());
}

std::vector<std::string> Session::missing() const {
  std::vector<std::string> names;
  for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
    if (!peers_[peer].object) names.push_back(federation_.federates[peer]);
  }
  return names;
}

void Session::meet(const std::function<void()>& idle) {
  greet();
  Clock::duration pause = nap;
  for (auto names = missing(); !names.empty(); names = missing()) {
    throw_trouble();
    // The RTI drops a greeting that comes before it knows the others' subscriptions.
    if (pause < lull && Clock::now() - spoke_ > pause) {
      pause += pause / 2;
      greet();
    }
    monitor_.waiting(fmt::format("{} to join", fmt::join(names, ", ")));
    idle();
    pump(nap);
  }
  met_ = true;
  const auto keeper =
      std::ranges::find_if(order_, [&](std::uint32_t peer) { return peers_[peer].wants_results; });
  if (keeper != order_.end()) std::rotate(order_.begin(), keeper, keeper + 1);
}

/// Says whom this federate has not heard from. Those answer.
void Session::greet() {
  std::string text;
  letter::put_all(text, membership_.fingerprint, membership_.wants_results);
  for (const Peer& peer : peers_) letter::put(text, peer.object.has_value());
  const Payload payload{presence_->encode({membership_.name, Value::bytes(std::move(text))})};
  for (const Handle object : own_) link_->update(object, payload);
  spoke_ = Clock::now();
}

void Session::hear_greeting(Event& event) {
  const std::vector<Value> values = presence_->decode(std::move(event.payload.data));
  const std::string& name = values[0].text();
  std::string_view text = values[1].text();
  const auto found = std::ranges::find(federation_.federates, name);
  if (letter::take<std::string>(text) != membership_.fingerprint || found == federation_.federates.end()) {
    if (met_ || trouble_) return;
    greet();
    throw InputError({{"--rti"},
                      fmt::format("the federates {} and {} run different scenarios", membership_.name, name),
                      "give every host the same files, arguments and version of Simweft"});
  }
  Peer& peer = peers_[found - federation_.federates.begin()];
  if (met_ && peer.object != event.object) return;
  peer.object = event.object;
  letter::take(text, peer.wants_results);
  if (text.size() <= self_ || text[self_] != 0) return;
  // Portico may never let a federate discover an object that was there before it subscribed.
  constexpr unsigned enough_pleas = 4;
  if (++peer.pleas == enough_pleas) own_.push_back(link_->register_object(presence_->handle(), {}));
  greet();
}

/// When OpenRTI's server dies, each federate carries on alone, and sees only that the others' objects vanish.
void Session::check_server() const {
  if (!Problems().attempt({}, [&] { membership_.connect(); }))
    throw Error("the RTI has died, or the connection to it is lost");
}

void Session::hear_removal(Handle object) {
  const auto peer = std::ranges::find(peers_, std::optional(object), &Peer::object);
  if (peer == peers_.end() || peer->left) return;
  check_server();
  // Until the run begins it may come back.
  if (!met_) return void(*peer = {});
  throw RunError(federation_.federates[peer - peers_.begin()], {monitor_.progress().time, 0},
                 "the federate has died or lost its connection to the RTI");
}

void Session::send(unsigned to, std::string letter) {
  letter::put_all(outgoing_, order_[to], letter.size());
  outgoing_ += letter;
}

void Session::flush() {
  if (!outgoing_.empty()) post(Note::letters, std::exchange(outgoing_, {}));
}

void Session::post(Note note, std::string_view text) {
  std::string content;
  letter::put_all(content, self_, ++posted_, note);
  link_->send(note_->handle(), {note_->encode({Value::bytes(std::move(content += text))})});
  spoke_ = Clock::now();
}

void Session::hear_note(Event& event) {
  const Value content = note_->decode(std::move(event.payload.data)).front();
  std::string_view text = content.text();
  const auto sender = letter::take<std::uint32_t>(text);
  const auto number = letter::take<std::uint64_t>(text);
  if (sender >= peers_.size() || (!met_ && !peers_[sender].object && number > 1)) return;
  Peer& peer = peers_[sender];
  if (number <= peer.received) return;
  if (number != ++peer.received) {
    throw Error(fmt::format("the RTI has lost letter {} from the federate {} to {}", peer.received,
                            federation_.federates[sender], membership_.name));
  }
  if (letter::take<Note>(text) == Note::farewell) {
    peer.left = true;
    if (!text.empty()) mpi::throw_letter(text);
  }
  while (!text.empty()) {
    const auto addressee = letter::take<std::uint32_t>(text);
    const std::size_t size = std::min(letter::take<std::size_t>(text), text.size());
    if (addressee == self_) peer.letters.push(std::string(text.substr(0, size)));
    text.remove_prefix(size);
  }
}

bool Session::receive(unsigned from, std::string& letter) {
  flush();
  Peer& peer = peers_[order_[from]];
  if (peer.letters.empty()) pump(0ms);
  if (peer.letters.empty()) {
    throw_trouble();
    if (peer.left) refuse_absence(order_[from]);
    return false;
  }
  letter = std::move(peer.letters.front());
  peer.letters.pop();
  return true;
}

void Session::linger(unsigned from) {
  if (!listener) monitor_.working(monitor_.intern(federate(from)));
  pump(nap);
  // The others get a moment to stop in good order.
  if (overdue_ > 1s) throw Interrupted();
}

void Session::wait(const std::function<bool()>& ready, const std::string& whom) {
  flush();
  for (Clock::time_point idled = Clock::now(); !ready(); pump(nap)) {
    throw_trouble();
    if (looked_ - idled < Monitor::patience) continue;
    idled = looked_;
    check_company();
    monitor_.waiting(whom);
  }
}

void Session::check_company() {
  pump(0ms);
  throw_trouble();
  const auto peer = std::ranges::find_if(peers_, &Peer::left);
  if (peer != peers_.end()) refuse_absence(peer - peers_.begin());
}

void Session::check_health() {
  if (!std::exchange(pinged_, true)) link_->ping();
  for (; pinged_ && !trouble_; pump(nap)) continue;
  throw_trouble();
}

void Session::refuse_absence(std::size_t peer) const {
  throw Error(fmt::format("the federate {} has left before the end of the run", federation_.federates[peer]));
}

void Session::throw_trouble() const {
  if (trouble_) std::rethrow_exception(trouble_);
}

/// Trouble is kept for later, since the letters that came before it still count.
void Session::pump(std::chrono::milliseconds patience) {
  if (trouble_) return;
  try {
    bool heard = false;
    for (auto event = link_->poll(patience); event; event = link_->poll(0ms)) {
      heard = true;
      take(*event);
    }
    keep_watch(heard);
  } catch (const Error&) {
    trouble_ = std::current_exception();
  }
}

void Session::take(Event& event) {
  using What = Event::What;
  if (event.what == What::pong) {
    pinged_ = false;
  } else if (event.what == What::received && event.subject == note_->handle()) {
    hear_note(event);
  } else if (event.what == What::discovered && event.subject == presence_->handle()) {
    presences_.insert(event.object);
  } else if (event.what == What::reflected && presences_.contains(event.object)) {
    hear_greeting(event);
  } else if (event.what == What::removed && presences_.erase(event.object) > 0) {
    hear_removal(event.object);
  } else if (listener) {
    listener(event);
  }
}

void Session::keep_watch(bool heard) {
  const Clock::time_point now = Clock::now();
  // The time for which this process was busy or stopped is not the RTI's.
  const auto listened = std::min<Clock::duration>(now - std::exchange(looked_, now), 2 * Monitor::patience);
  silence_ = heard ? 0ns : silence_ + listened;
  if (monitor_.interrupted()) overdue_ += listened;
  if (now - spoke_ > lull && !gone_) met_ ? post(Note::letters, {}) : greet();
  if (silence_ > lull && !std::exchange(pinged_, true)) link_->ping();
  if (silence_ - lull < std::chrono::nanoseconds(federation_.timeout.ns())) return;
  throw Error(fmt::format("the RTI has died, or has not answered for {}", to_string(federation_.timeout)),
              "if it is only slow, raise `federation.timeout`");
}

}  // namespace simweft::hla
