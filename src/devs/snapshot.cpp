#include <fmt/format.h>

#include <algorithm>

#include "engine.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::detail {

struct SavedModel {
  PartId part;
  std::uint32_t parent = 0;
  std::string leaf;
  std::uint32_t index = 0;
  std::string type;
  /// Of an atomic model that was added during the run.
  Value parameters;
  Value state;
  std::optional<Stream> stream;
  Time last;
  Time next;
  SIMWEFT_FIELDS(part, parent, leaf, index, type, parameters, state, stream, last, next)
};

namespace {

struct SavedLink {
  PartId from;
  std::uint32_t from_port = 0;
  PartId to;
  std::uint32_t to_port = 0;
  SIMWEFT_FIELDS(from, from_port, to, to_port)
};

struct SavedKernel {
  Tag tag;
  Tag next;
  std::uint64_t first_born = 0;
  std::uint64_t next_id = 0;
  std::vector<std::uint32_t> free_slots;
  /// In the order of their ids, so that each comes after the coupled model around it.
  Value models;
  std::vector<SavedLink> links;
  SIMWEFT_FIELDS(tag, next, first_born, next_id, free_slots, models, links)
};

[[noreturn]] void refuse_other_model() { throw Error("the saved state is of a model with other parts"); }

void expect_sound(bool holds) { check_saved(holds, "the models and their links"); }

/// Each slot is free or holds one model, the ids ascend, and the outside is there.
void check_slots(const SavedKernel& saved, const std::vector<SavedModel>& models, std::size_t least_slots) {
  std::vector<bool> taken(models.size() + saved.free_slots.size());
  const auto take = [&](std::uint32_t slot) {
    expect_sound(slot < taken.size() && !taken[slot]);
    taken[slot] = true;
  };
  std::ranges::for_each(saved.free_slots, take);
  std::uint64_t latest = 0;
  for (const SavedModel& model : models) {
    take(model.part.slot);
    expect_sound(std::exchange(latest, model.part.id) < model.part.id);
  }
  expect_sound(taken.size() >= least_slots && latest < saved.next_id && saved.first_born <= saved.next_id &&
               !models.empty() && models[0].part == PartId{1, 0});
}

void restore_link(const Tree& tree, Routes& routes, const SavedLink& link) {
  Block* const sender = tree.find(link.from);
  Block* const receiver = tree.find(link.to);
  expect_sound(sender != nullptr && link.from_port < sender->type->ports.size() && receiver != nullptr &&
               link.to_port < receiver->type->ports.size());
  const std::uint32_t scope =
      link.from_port < sender->type->inputs ? sender->node : tree[sender->node].parent;
  expect_sound(scope != none && (receiver->node == scope || tree[receiver->node].parent == scope) &&
               link_fault(*tree[scope].block, *sender, link.from_port, *receiver, link.to_port) == nullptr &&
               !tree[scope].block->type->is_atomic());
  expect_sound(receiver->node != 0 || receiver->type->ports[link.to_port].to_value != nullptr);
  routes.link(*sender, link.from_port, *receiver, link.to_port);
}

}  // namespace

Engine::Types Engine::known_types() const {
  Types types;
  std::vector<const ModelType*> pending(first_types_.begin(), first_types_.end());
  while (!pending.empty()) {
    const ModelType* type = pending.back();
    pending.pop_back();
    if (!types.emplace(type->identity->name(), type).second) continue;
    for (const auto added : type->adds) pending.push_back(&added());
  }
  return types;
}

std::optional<Value> Engine::save() const {
  const Types types = known_types();
  for (const auto& [name, type] : types) {
    if (type->is_atomic() && type->save_state == nullptr) return std::nullopt;
  }
  std::vector<Block*> blocks;
  tree.for_each_block([&](Block& block) { blocks.push_back(&block); });
  std::ranges::sort(blocks, {}, &Block::id);

  std::vector<Value> models;
  for (Block* block : blocks) {
    const ModelType& type = *block->type;
    const Node& node = tree[block->node];
    SavedModel model{
        {block->id, block->node}, node.parent, tree.leaf(node.leaf), node.index, type.identity->name()};
    model.last = block->last;
    model.next = block->next;
    if (block->id >= first_born_) {
      if (!types.contains(model.type) || (type.is_atomic() && type.save_model == nullptr)) {
        throw Error(fmt::format("cannot save {}, which was added during the run", tree.path(block->node)),
                    "list its parameters with SIMWEFT_FIELDS, and its type in `using Adds = Models<...>`");
      }
      if (type.is_atomic()) model.parameters = type.save_model(*block);
    }
    if (type.is_atomic()) model.state = type.save_state(*block);
    if (type.has_stream) model.stream = type.stream(*block);
    models.push_back(to_value(model));
  }

  SavedKernel saved{tag(), next_, first_born_, tree.next_id, tree.free_slots, Value::list(std::move(models))};
  routes.for_each_link([&](PortId from, PortId to) {
    saved.links.push_back({from.part(), from.port(), to.part(), to.port()});
  });
  std::ranges::stable_sort(saved.links, {}, [](const SavedLink& link) { return link.from.id; });
  return to_value(saved);
}

void Engine::restore_models(const std::vector<SavedModel>& models) {
  for (std::uint32_t slot = tree.slots(); slot-- > 0;) {
    Block& block = *tree[slot].block;
    routes.remove_links(block);
    if (!std::ranges::binary_search(models, block.id, {},
                                    [](const SavedModel& model) { return model.part.id; })) {
      remove(block);
    }
  }
  const Types types = known_types();
  for (const SavedModel& model : models) {
    Block* block = tree.find(model.part);
    if (model.part.id >= first_born_) {
      const auto found = types.find(model.type);
      if (found == types.end()) refuse_other_model();
      const auto holder = [&](std::uint32_t slot) {
        return slot < tree.slots() ? tree[slot].block : nullptr;
      };
      expect_sound(holder(model.part.slot) == nullptr && holder(model.parent) != nullptr &&
                   !holder(model.parent)->type->is_atomic() &&
                   (!found->second->is_atomic() || found->second->revive != nullptr));
      block = &tree.place(model.part, *found->second, model.parent, tree.intern(model.leaf), model.index);
      tree.construct(*block, [&] {
        routes.add_pins(*block);
        if (block->type->is_atomic()) block->type->revive(*block, model.parameters);
      });
    } else if (block == nullptr || block->type->identity->name() != model.type ||
               tree[block->node].parent != model.parent) {
      refuse_other_model();
    }
    expect_sound(model.stream.has_value() == block->type->has_stream);
    if (model.stream) new (&block->type->stream(*block)) Stream(*model.stream);
    if (!block->type->is_atomic()) continue;
    if (block->type->load_state == nullptr) refuse_other_model();
    expect_sound(Time{} <= model.last && model.last <= tag().time && tag().time <= model.next);
    block->type->load_state(*block, model.state);
    block->last = model.last;
    block->next = model.next;
    const bool is_soon = model.next == tag().time;
    block->inbox = is_soon ? Block::awake : Block::asleep;
    if (is_soon) {
      soon_.push(*block);
    } else if (model.next != never) {
      events_.push(model.next, block);
    }
  }
}

void Engine::restore(const Value& state) {
  auto saved = from_value<SavedKernel>(state);
  if (saved.first_born != first_born_ || tree.next_id != first_born_) refuse_other_model();
  post_.tag = saved.tag;
  events_ = {};
  soon_.clear();
  const auto models = from_value<std::vector<SavedModel>>(saved.models);
  check_slots(saved, models, tree.slots());
  restore_models(models);
  tree.next_id = saved.next_id;
  tree.free_slots = std::move(saved.free_slots);
  for (const SavedLink& link : saved.links) restore_link(tree, routes, link);
  // This brings the first events to the front of the list.
  find_next();
  expect_sound(next_.time == saved.next.time);
  next_ = saved.next;
}

}  // namespace simweft::detail
