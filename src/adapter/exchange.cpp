#include <fmt/format.h>

#include <algorithm>

#include "control.hpp"
#include "simweft/adapter/adapter.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/fifo.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::formal {
namespace {

/// Inputs that the model gets together: those of a switch, or data that came between two switches.
struct Parcel {
  std::optional<Action> action;
  std::vector<std::pair<std::uint32_t, Value>> inputs;
  std::vector<Value> released;
  SIMWEFT_FIELDS(action, inputs, released)
};

struct ExchangeState {
  Fifo<Parcel> queue;
  /// Whether the model is still at work on a switch.
  bool settling = false;
  /// The ids to confirm.
  std::vector<Value> released;
  /// The adapter's own next event.
  Tag next = never_tag;
  SIMWEFT_FIELDS(queue, settling, released, next)
};

/// The adapter's exchange part: it stands between the model and the bus, and decides when each gets what.
///
/// Inputs of one step have no order between ports for most models, and a model may need several microsteps to
/// set up or wind down an entity. So a switch is handed over alone, once the model has nothing left to do at
/// this time, and what follows it waits likewise. A release is confirmed at such a moment too, which puts the
/// confirmation behind the model's last word on the entity.
class Exchange final : public Simulator {
 public:
  Exchange(std::unique_ptr<Simulator> model, const Interface& interface)
      : model_(std::move(model)), ports_(model_->ports()), first_formal_input_(ports_.inputs.size()) {
    Problems problems;
    for (const Binding& binding : interface.publications) {
      const auto port = static_cast<std::uint32_t>(ports_.outputs.size());
      problems.attempt(binding.at("port"),
                       [&] { publishers_.emplace_back(binding, model_->ports(), port, problems); });
      ports_.outputs.push_back({binding.publish_port(), update_type(*binding.formal)});
    }
    for (const Binding& binding : interface.subscriptions) {
      problems.attempt(binding.at("port"), [&] { subscribe(binding, problems); });
    }
    if (interface.owns) own(*interface.owns, *interface.owned, problems);
    problems.throw_if_any();
  }

  const Ports& ports() const override { return ports_; }

  Tag start() override { return model_next_ = model_->start(); }

  void output(Tag tag, std::vector<Message>& outputs) override {
    if (tag == model_next_) {
      const std::size_t first = outputs.size();
      model_->output(tag, outputs);
      const std::size_t last = outputs.size();
      for (Publisher& publisher : publishers_) publisher.publish(tag.time, outputs, first, last);
    } else if (is_quiet(tag) && !state_.released.empty()) {
      const auto port = static_cast<std::uint32_t>(ports_.outputs.size() - 1);
      outputs.push_back({port, Value::list(std::exchange(state_.released, {}))});
    }
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    inputs_.clear();
    for (const Message& input : inputs) {
      if (input.port < first_formal_input_) {
        inputs_.push_back(input);
      } else if (const std::size_t position = input.port - first_formal_input_;
                 position < subscribers_.size()) {
        receive(subscribers_[position], input.value, tag);
      } else {
        receive_order(input.value, tag.time);
      }
    }
    pass_on(tag.time);
    hand_over(is_quiet(tag));
    if (tag == model_next_ || !inputs_.empty()) model_next_ = model_->transition(tag, inputs_);
    if (is_quiet(tag)) state_.settling = false;

    state_.next = state_.queue.empty() && state_.released.empty() ? never_tag : tag.after({});
    for (const Subscriber& subscriber : subscribers_) {
      if (subscriber.mirror) state_.next = std::min(state_.next, Tag{subscriber.mirror->next()});
    }
    return std::min(state_.next, model_next_);
  }

  std::vector<bool> model_use(std::vector<bool> used) const {
    used.resize(model_->ports().outputs.size());
    for (std::uint32_t port = 0; port < used.size(); ++port) {
      if (std::ranges::any_of(publishers_, [&](const Publisher& each) { return each.reads(port); }))
        used[port] = true;
    }
    return used;
  }

  void finish() override { model_->finish(); }
  std::vector<std::string> active_models() const override { return model_->active_models(); }

  std::optional<Value> save() override {
    const std::optional<Value> model = model_->save();
    if (!model) return std::nullopt;
    std::vector<Value> parts{*model, to_value(state_)};
    for (const Publisher& publisher : publishers_) parts.push_back(publisher.save());
    for (const Subscriber& subscriber : subscribers_) {
      if (subscriber.mirror) parts.push_back(subscriber.mirror->save());
    }
    return Value::list(std::move(parts));
  }

  Tag restore(const Value& state) override {
    const auto mirrors =
        std::ranges::count_if(subscribers_, [](const Subscriber& each) { return each.mirror.has_value(); });
    if (state.items().size() != 2 + publishers_.size() + static_cast<std::size_t>(mirrors)) {
      throw Error("the saved state is of an adapter with other publications or subscriptions");
    }
    const Value* part = state.items().data();
    model_next_ = model_->restore(*part++);
    assign(state_, *part++);
    for (const Parcel& parcel : state_.queue) {
      for (const auto& [port, value] : parcel.inputs) {
        check_saved(port < first_formal_input_ && has_shape(value, ports_.inputs[port].type),
                    "the inputs that wait in the adapter");
      }
    }
    for (Publisher& publisher : publishers_) publisher.restore(*part++);
    for (Subscriber& subscriber : subscribers_) {
      if (subscriber.mirror) subscriber.mirror->restore(*part++);
    }
    return std::min(state_.next, model_next_);
  }

 private:
  struct Subscriber {
    Inlet inlet;
    bool of_objects = false;
    std::optional<Mirror> mirror;
    /// What has come in this step and is not yet mapped.
    std::vector<Value> arrived;
  };

  void subscribe(const Binding& binding, Problems& problems) {
    const Class& formal = *binding.formal;
    Subscriber& subscriber = subscribers_.emplace_back(
        Inlet(binding, view_type(formal), model_->ports(), problems), formal.is_object());
    if (formal.is_object() && !formal.resolved) subscriber.mirror.emplace(binding, subscriber.inlet);
    ports_.inputs.push_back(
        {binding.subscribe_port(), subscriber.mirror ? update_type(formal) : view_type(formal)});
  }

  void own(const Ownership& owns, const Class& formal, Problems& problems) {
    for (const std::optional<Binding>& binding : owns.actions) {
      std::optional<Inlet>& inlet = actions_.emplace_back();
      if (!binding) continue;
      problems.attempt(binding->at("port"), [&] {
        inlet.emplace(*binding, switch_message_type(formal), model_->ports(), problems);
      });
    }
    ports_.inputs.push_back({std::string(Ownership::order_port), order_type(formal)});
    ports_.outputs.push_back({std::string(Ownership::released_port), Type::list({Kind::string})});
  }

  bool is_quiet(Tag tag) const { return model_next_.time > tag.time; }

  static void receive(Subscriber& subscriber, const Value& value, Tag tag) {
    subscriber.mirror ? subscriber.mirror->update(value, tag) : subscriber.arrived.push_back(value);
  }

  void receive_order(const Value& order, Time time) {
    pass_on(time);
    const auto action = from_value<Action>(order.at("action"));
    if (std::optional<Inlet>& inlet = actions_[static_cast<std::size_t>(action)])
      inlet->map(switch_messages(order), time, mapped_);
    Parcel& parcel = enqueue(action);
    if (action != Action::release) return;
    for (const Value& view : order.at("entities").items()) parcel.released.push_back(view.at("id"));
  }

  /// Maps what has arrived, and what has fallen due.
  void pass_on(Time time) {
    for (Subscriber& subscriber : subscribers_) {
      if (subscriber.mirror) subscriber.mirror->flush(time, subscriber.arrived);
      if (subscriber.of_objects) {
        std::erase_if(subscriber.arrived,
                      [&](const Value& view) { return !is_visible(view, subscriber.inlet); });
      }
      subscriber.inlet.map(subscriber.arrived, time, mapped_);
      subscriber.arrived.clear();
    }
    if (!mapped_.empty()) enqueue(std::nullopt);
  }

  Parcel& enqueue(std::optional<Action> action) {
    if (state_.queue.empty() || state_.queue.back().action != action) state_.queue.push({action});
    Parcel& parcel = state_.queue.back();
    for (Message& input : mapped_) parcel.inputs.emplace_back(input.port, std::move(input.value));
    mapped_.clear();
    return parcel;
  }

  void hand_over(bool quiet) {
    if (state_.queue.empty()) return;
    Parcel& parcel = state_.queue.front();
    if (!quiet && (parcel.action || state_.settling)) return;
    for (auto& [port, value] : parcel.inputs) inputs_.push_back({port, std::move(value)});
    state_.released.insert(state_.released.end(), parcel.released.begin(), parcel.released.end());
    state_.settling = parcel.action.has_value();
    state_.queue.pop();
  }

  std::unique_ptr<Simulator> model_;
  Ports ports_;
  std::size_t first_formal_input_;
  std::vector<Publisher> publishers_;
  std::vector<Subscriber> subscribers_;
  /// By Action.
  std::vector<std::optional<Inlet>> actions_;

  Tag model_next_ = never_tag;
  ExchangeState state_;
  /// Kept between steps for their memory only.
  std::vector<Message> mapped_;
  std::vector<Message> inputs_;
};

/// Calls `visit(subscriber, subscription)` for each subscription that no hierarchy serves.
template <class Visit>
void for_each_direct_subscription(std::span<const Interface> interfaces, Visit visit) {
  for (const Interface& interface : interfaces) {
    for (const Binding& binding : interface.subscriptions) {
      if (!binding.formal->resolved) visit(interface, binding);
    }
  }
}

/// The publications in other simulators that feed a subscription.
std::vector<std::pair<const Interface*, const Binding*>> sources_of(std::span<const Interface> interfaces,
                                                                    const Interface& subscriber,
                                                                    const Binding& subscription) {
  std::vector<std::pair<const Interface*, const Binding*>> sources;
  for (const Interface& publisher : interfaces) {
    for (const Binding& publication : publisher.publications) {
      if (&publisher != &subscriber && publication.formal == subscription.formal)
        sources.emplace_back(&publisher, &publication);
    }
  }
  return sources;
}

}  // namespace

std::unique_ptr<Simulator> adapt(std::unique_ptr<Simulator> model, const Interface& interface) {
  return interface.empty() ? std::move(model) : std::make_unique<Exchange>(std::move(model), interface);
}

std::vector<bool> model_use(const Simulator& adapted, std::vector<bool> used) {
  const auto* exchange = dynamic_cast<const Exchange*>(&adapted);
  return exchange == nullptr ? used : exchange->model_use(std::move(used));
}

void link_bindings(CouplingScheme& scheme, std::span<const Interface> interfaces) {
  for_each_direct_subscription(interfaces, [&](const Interface& subscriber, const Binding& subscription) {
    for (const auto& [publisher, publication] : sources_of(interfaces, subscriber, subscription)) {
      scheme.link(scheme.output(publisher->simulator + "." + publication->publish_port()),
                  scheme.input(subscriber.simulator + "." + subscription.subscribe_port()),
                  {.delay = publication->delay + subscription.delay});
    }
  });
}

void check_coverage(std::span<const Interface> interfaces, Problems& problems) {
  for_each_direct_subscription(interfaces, [&](const Interface& subscriber, const Binding& subscription) {
    const auto sources = sources_of(interfaces, subscriber, subscription);
    const std::vector<Attribute>& attributes = subscription.formal->attributes;
    for (std::size_t i = 0; i < attributes.size() && !sources.empty(); ++i) {
      const auto gives = [&](const auto& source) { return source.second->gives[i]; };
      if (!attributes[i].initial.is_none() || std::ranges::any_of(sources, gives)) continue;
      problems.add(attributes[i].at,
                   fmt::format("no simulator publishes `{}` of `{}` to {}", attributes[i].name,
                               subscription.formal->name, subscriber.simulator),
                   "map it in a publication, or give it a `default`");
    }
  });
}

}  // namespace simweft::formal
