#include "simweft/simulators/federation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "aggregator.hpp"
#include "receiver.hpp"
#include "sender.hpp"
#include "simweft/bus/journal.hpp"
#include "simweft/bus/wall_clock.hpp"

namespace simweft::foreign {
namespace {

/// The federation as a simulator. It has an event at each multiple of the plan's interval.
///
/// With time management it then advances to the next multiple, so that it knows all that arrives in between
/// and can send each message at its own time. Against the wall clock it waits for the event's time, and sends
/// what has come.
class Gateway final : public LiveSimulator {
 public:
  Gateway(const Plan& plan, const Connect& connect, RunSetup setup)
      : plan_(plan), connect_(connect), setup_(std::move(setup)), clock_(plan.speed) {}

  const Ports& ports() const override { return plan_.ports; }

  void check(Problems& problems) override {
    problems.attempt(plan_.address_at, [&] { reach(connect_, plan_.address); });
  }

  Tag start() override {
    Membership& membership = membership_.emplace(plan_, connect_, setup_);
    for (std::uint32_t port = 0; port < plan_.transmissions.size(); ++port)
      senders_.emplace_back(membership, plan_, port, registered_);
    for (std::uint32_t port = 0; port < plan_.receptions.size(); ++port)
      receivers_.emplace_back(membership, plan_, port);
    if (plan_.resolution) aggregator_.emplace(membership, plan_);
    membership.listener = [this](hla::Event& event) { hear(event); };
    membership.get_ready();
    clock_.anchor({});
    return {};
  }

  void output(Tag tag, std::vector<Message>& outputs) override {
    keep_pace(tag.time);
    if (!plan_.timing) schedule_heard(now_, now_);
    const std::size_t first = outputs.size();
    for (; !arrivals_.empty() && arrivals_.begin()->first <= now_; arrivals_.erase(arrivals_.begin()))
      deliver(arrivals_.begin()->second, outputs);
    for (Receiver& receiver : receivers_) receiver.reckon(now_, outputs);
    if (plan_.timing)
      std::ranges::stable_sort(std::span(outputs).subspan(first), {},
                               [this](const Message& message) { return rank_of(message); });
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    keep_pace(tag.time);
    send(inputs);
    if (now_ == tick_) {
      for (Sender& sender : senders_) sender.correct(now_);
      tick_ = now_ < setup_.until ? now_ + std::min(plan_.interval, setup_.until - now_) : never;
      if (plan_.timing && !tick_.is_never()) {
        membership_->advance(tick_);
        schedule_heard(now_ + 1ns, tick_);
      }
    }
    Time next = arrivals_.empty() ? tick_ : std::min(tick_, arrivals_.begin()->first);
    for (const Receiver& receiver : receivers_) next = std::min(next, receiver.next_reckoning(now_));
    return {next};
  }

  void finish() override {
    for (Sender& sender : senders_) sender.withdraw(now_);
    membership_->leave();
  }

  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value& /*state*/) override { throw Error("a federation has no state to take up"); }

 private:
  void keep_pace(Time time) {
    if (!plan_.timing && time > now_) {
      // Whoever asks for values while it waits gets those of the time that is due next.
      now_ = time;
      const auto left = [&] { return clock_.until(time); };
      membership_->wait([&] { return left() <= 0ns; }, left);
      if (const auto lag = clock_.news_of_lag(time))
        membership_->log(fmt::format("{} behind the wall clock at {}", to_string(*lag), to_string(time)));
    }
    now_ = time;
  }

  void hear(hla::Event& event) {
    if (event.what == hla::Event::What::values_wanted) {
      for (Sender& sender : senders_) sender.provide(event, now_);
    } else if (event.what == hla::Event::What::discovered) {
      for (Receiver& receiver : receivers_) {
        if (receiver.concerns(event)) receiver.discover(event);
      }
    } else {
      heard_.push_back(std::move(event));
    }
  }

  /// What came without a timestamp counts as the latest.
  void schedule_heard(Time earliest, Time latest) {
    for (hla::Event& event : std::exchange(heard_, {})) {
      const bool stamped = plan_.timing && event.payload.time;
      const Time time = stamped ? std::max(membership_->run_time(*event.payload.time), earliest) : latest;
      arrivals_.emplace(time, std::move(event));
    }
  }

  void deliver(const hla::Event& event, std::vector<Message>& outputs) {
    for (Receiver& receiver : receivers_) {
      if (receiver.concerns(event)) receiver.deliver(event, now_, outputs);
    }
    if (aggregator_ && aggregator_->concerns(event)) aggregator_->deliver(event, now_, outputs);
  }

  /// An RTI delivers what has one timestamp in any order, so ports and objects decide.
  std::pair<std::uint32_t, std::string_view> rank_of(const Message& message) const {
    const bool is_object =
        message.port < plan_.receptions.size() && plan_.receptions[message.port].topic.is_object;
    return {message.port, is_object ? std::string_view(message.value.at("id").text()) : std::string_view()};
  }

  /// Ports keep their order among each other, and runs of messages on one port go together.
  void send(std::span<const Message> inputs) {
    std::vector<Value> records;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::uint32_t port = inputs[i].port;
      if (port == senders_.size()) {
        aggregator_->answer(inputs[i].value, now_);
        continue;
      }
      records.push_back(inputs[i].value);
      if (i + 1 < inputs.size() && inputs[i + 1].port == port) continue;
      if (aggregator_ && port == plan_.resolution->port) records = aggregator_->units_of(records);
      senders_[port].send(records, now_);
      records.clear();
    }
  }

  const Plan& plan_;
  const Connect& connect_;
  RunSetup setup_;
  WallClock clock_;
  std::optional<Membership> membership_;
  std::deque<Sender> senders_;
  std::deque<Receiver> receivers_;
  std::optional<Aggregator> aggregator_;
  std::int64_t registered_ = 0;

  Time now_;
  Time tick_;
  /// Callbacks that have no time of the run yet, and those that have.
  std::vector<hla::Event> heard_;
  std::multimap<Time, hla::Event> arrivals_;
};

class FederationBlueprint final : public Blueprint {
 public:
  FederationBlueprint(Section& keys, InputFiles& files, Connect connect)
      : connect_(std::move(connect)),
        at_(keys.at("replay")),
        record_at_(keys.at("record")),
        mrm_at_(keys.at("mrm")) {
    Problems& problems = keys.problems();
    const std::size_t before = problems.size();
    plan_ = read_plan(keys, files);
    const Setting* record = keys.get("record");
    if (record != nullptr && record->single.kind() == Kind::boolean) {
      records_ = record->single.boolean();
    } else {
      record_path_ = keys.text("record");
    }
    const Setting* replayed = keys.get("replay");
    if (replayed != nullptr && replayed->single.kind() == Kind::boolean) {
      problems.add(at_, "no journal is known from which to replay the federation",
                   "name its file with --set simulators.NAME.replay=FILE; `record = false` keeps none");
      return;
    }
    const auto path = replayed == nullptr ? std::nullopt : files.find(keys, "replay");
    if (path && problems.size() == before)
      problems.attempt(at_, [&] { journal_ = read_journal(*path, plan_.ports); });
  }

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    if (journal_) return replay(*journal_);
    auto gateway = std::make_unique<Gateway>(plan_, connect_, setup);
    if (!records_) return gateway;
    return keep_journal(std::move(gateway), record_path_.value_or(setup.name + ".journal"), record_at_,
                        setup);
  }

  void check_use(const RunSetup& setup, const std::vector<bool>& used, Problems& problems) const override {
    if (plan_.resolution && !used.back()) {
      problems.add(
          mrm_at_, "requests for switches would go nowhere",
          fmt::format("link {0}.mrm to entities.host, and entities.switches to {0}.mrm", setup.name));
    }
    if (!journal_ || setup.until <= journal_->end) return;
    problems.add(at_, fmt::format("the journal ends before {}", to_string(setup.until)),
                 journal_->end < Time{}
                     ? "its run ended as it began"
                     : fmt::format("replay it with --until \"{}\"", to_string(journal_->end)));
  }

 private:
  Connect connect_;
  Location at_;
  Location record_at_;
  Location mrm_at_;
  Plan plan_;
  bool records_ = true;
  std::optional<std::string> record_path_;
  std::optional<Journal> journal_;
};

}  // namespace

std::unique_ptr<const Blueprint> read_federation(Section& keys, InputFiles& files, Connect connect) {
  const std::size_t before = keys.problems().size();
  auto blueprint = std::make_unique<FederationBlueprint>(keys, files, std::move(connect));
  return keys.problems().size() == before ? std::move(blueprint) : nullptr;
}

}  // namespace simweft::foreign
