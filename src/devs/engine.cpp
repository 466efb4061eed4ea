#include "engine.hpp"

#include <fmt/format.h>

#include <set>
#include <span>

#include "fetch.hpp"

namespace simweft::detail {
namespace {

/// So many models fit in a processor's own cache.
constexpr std::uint32_t cached_models = 4096;

constexpr auto is_due = [](Time time, const Block* block) { return block->next == time; };

}  // namespace

std::string Engine::current_path() const {
  constexpr std::size_t longest = 400;
  const std::string path = tree.path(current_ == nullptr ? 0 : current_->node);
  return path.size() <= longest ? path : path.substr(0, path.find('.', longest / 2)) + "...";
}

void Engine::fail() const { throw current_run_error(current_path(), tag()); }

inline void Engine::begin_step(Tag tag) {
  in_step_ = true;
  post_.tag = tag;
  post_.receivers.truncate(0);
  imminent_.clear();
}

/// A large system is bound by cache misses, so what an event needs is fetched over the events before it: its
/// model, the model's groups, their targets, and the receivers; and of one that changes the structure, its
/// node, pins and edges.
inline void Engine::fetch_ahead() const {
  constexpr std::size_t most = 8;
  const auto model_ahead = [&](std::size_t count) {
    const auto* event = events_.ahead(count);
    return event == nullptr || event->item->type == nullptr ? nullptr : event->item;
  };
  const auto routes_ahead = [&](std::size_t count) {
    Block* const block = model_ahead(count);
    return block == nullptr ? std::span<Target>()
                            : std::span(block->routes(), std::min(block->type->routes(), most));
  };
  if (const auto* far = events_.ahead(7)) fetch(far->item);
  for (const Target route : routes_ahead(4)) {
    if (route.sort() == Target::Sort::model || route.sort() == Target::Sort::group)
      fetch(&route.object<std::byte>());
  }
  if (const Block* far = model_ahead(5); far != nullptr && far->type->restructure != nullptr) {
    fetch(&tree[far->node]);
    if (const Block* near = model_ahead(3)) routes.fetch_pins(*near);
    if (const Block* next = model_ahead(1)) routes.fetch_edges(*next);
  }
  if (!routes.has_groups()) return;
  for (const Target route : routes_ahead(2)) {
    if (route.sort() == Target::Sort::group) fetch(route.object<Routes::Group>().targets.data());
  }
  for (const Target route : routes_ahead(1)) {
    if (route.sort() != Target::Sort::group || !route.object<Routes::Group>().only_models) continue;
    const std::vector<Target>& targets = route.object<Routes::Group>().targets;
    for (const Target target : std::span(targets.data(), std::min(targets.size(), most))) {
      fetch(&target.object<std::byte>());
    }
  }
}

[[gnu::always_inline]] inline void Engine::route_outputs() {
  if (soon_.empty()) {
    const Time now = tag().time;
    if (tree.slots() > cached_models) fetch_ahead();
    events_.pop(now, [&](Block* block) {
      if (block->next != now || block->inbox != Block::asleep) return;
      block->inbox = Block::awake;
      imminent_.push(*block);
    });
  } else {
    imminent_.swap(soon_);
  }
  imminent_.sort();
  for_each_fetched(imminent_, [this](Block* block) __attribute__((always_inline)) {
    current_ = block;
    block->type->output(*block, post_);
  });
}

[[gnu::always_inline]] inline bool Engine::plan(Block& block, Duration advance) {
  const Time now = block.last = tag().time;
  if (advance == Duration{}) {
    block.next = now;
    block.inbox = Block::awake;
    return true;
  }
  block.inbox = Block::asleep;
  if (advance.is_never()) {
    block.next = never;
  } else if (advance < Duration{}) [[unlikely]] {
    throw Error(fmt::format("its time advance is negative: {}", to_string(advance)));
  } else if (const Time time = now + advance; time != block.next) {
    block.next = time;
    events_.push(time, &block);
  }
  return false;
}

[[gnu::always_inline]] inline void Engine::schedule(Block& block, Duration advance) {
  if (plan(block, advance)) soon_.push(block);
}

void Engine::change_structure() {
  changers_.sort();
  for_each_fetched(changers_, [this](Block* block) {
    current_ = block;
    const std::size_t doomed = doomed_.size();
    Builder builder(*this, *tree[tree[block->node].parent].block, *block);
    block->type->restructure(*block, builder);
    // One that has removed something may have removed itself, and is then not asked for its time advance.
    doomed_.size() == doomed ? schedule(*block, block->type->time_advance(*block))
                             : unscheduled_.push(*block);
  });
  changers_.clear();
  current_ = nullptr;
  if (!doomed_.empty()) {
    for (const PartId part : doomed_) {
      if (Block* block = tree.find(part)) remove(*block);
    }
    doomed_.clear();
    soon_.drop_removed();
  }
  for_each_fetched(unscheduled_, [this](Block* block) {
    if (block->type == nullptr) return;
    current_ = block;
    schedule(*block, block->type->time_advance(*block));
  });
  unscheduled_.clear();
}

void Engine::find_next() {
  current_ = nullptr;
  events_.prune(tree.slots(), is_due);
  next_ = soon_.empty() ? Tag{events_.next(is_due), 0} : Tag{tag().time, tag().microstep + 1};
}

void Engine::start() {
  try {
    tree.for_each_block([&](Block& block) {
      if (!block.type->is_atomic()) return;
      current_ = &block;
      routes.resolve_all(block);
      schedule(block, block.type->time_advance(block));
    });
  } catch (...) {
    fail();
  }
  find_next();
  next_.microstep = 0;
}

[[gnu::always_inline]] inline void Engine::make_transitions() {
  const auto transit = [this](Block& block, bool imminent) __attribute__((always_inline)) {
    current_ = &block;
    const ModelType& type = *block.type;
    const Duration advance = type.transition(block, post_, imminent);
    if (type.restructure == nullptr) [[likely]]
      return plan(block, advance);
    changers_.push(block);
    return false;
  };
  soon_.select(imminent_, [&](Block& block) __attribute__((always_inline)) { return transit(block, true); });
  for_each_fetched(post_.receivers, [&](Block* block) __attribute__((always_inline)) {
    if (transit(*block, false)) soon_.push(*block);
  });
  post_.clear();
  if (!changers_.empty()) change_structure();
  in_step_ = false;
  find_next();
}

void Engine::output(Tag tag, const std::function<void(std::uint32_t, Value)>& send) {
  begin_step(tag);
  try {
    route_outputs();
    current_ = nullptr;
    for (const Letter& letter : post_.outgoing) {
      send(bus_positions_[letter.port], outside_.ports[letter.port].to_value(letter.payload));
    }
    post_.outgoing.truncate(0);
  } catch (...) {
    fail();
  }
}

void Engine::input(Tag tag, std::uint32_t port, const Value& value) {
  if (!in_step_) begin_step(tag);
  const std::uint32_t position = inputs_.at(port);
  try {
    post_.deliver(tree[0].block->routes()[position], outside_.ports[position].from_value(value, post_));
  } catch (const Error& error) {
    throw RunError(tree.path(0), tag,
                   fmt::format("on the input `{}`, {}", outside_.ports[position].name, error.message()),
                   error.hint());
  }
}

Tag Engine::transition(Tag tag) {
  if (!in_step_) begin_step(tag);
  try {
    make_transitions();
  } catch (...) {
    fail();
  }
  return next_;
}

void Engine::run(Time until, std::uint64_t max_microsteps) {
  const std::uint64_t watch_from = max_microsteps - std::min<std::uint64_t>(max_microsteps / 2, 1000);
  std::set<std::string> looping;
  while (next_.time <= until && !next_.time.is_never()) {
    if (next_.microstep > max_microsteps) [[unlikely]] {
      const std::vector<std::string> names(looping.begin(), looping.end());
      throw RunError(tree.path(0), {next_.time, 0},
                     fmt::format("no time has passed in {} microsteps", max_microsteps),
                     suggest({}, names, "models in the loop"));
    }
    begin_step(next_);
    try {
      route_outputs();
      post_.outgoing.truncate(0);
      make_transitions();
    } catch (...) {
      fail();
    }
    if (tag().microstep >= watch_from) [[unlikely]] {
      if (tag().microstep == watch_from) looping.clear();
      for (std::string& path : active_models()) looping.insert(std::move(path));
    }
  }
}

std::vector<std::string> Engine::active_models() const {
  std::vector<std::string> paths;
  const auto add = [&](const Block* block) {
    if (block->type != nullptr) paths.push_back(tree.path(block->node));
  };
  std::ranges::for_each(imminent_, add);
  std::ranges::for_each(post_.receivers, add);
  return paths;
}

}  // namespace simweft::detail
