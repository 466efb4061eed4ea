#include <fmt/format.h>

#include <algorithm>

#include "engine.hpp"

namespace simweft {
namespace detail {

template <class Make>
PartId Engine::add(Block& scope, Block& author, const ModelType& type, std::uint32_t leaf,
                   std::uint32_t index, Make make) {
  const bool is_born = &author != &scope;
  Block& block = tree.add(type, scope.node, leaf, is_born ? Node::born : index);
  const Block* const caller = std::exchange(current_, &block);
  tree.construct(block, [&] {
    routes.add_pins(block);
    Stream& source = author.type->stream(author);
    const std::uint64_t birth = is_born ? source.births++ : 0;
    if (type.has_stream) {
      new (&type.stream(block)) Stream{is_born           ? source.random.derive(birth)
                                       : scope.node == 0 ? source.random
                                                         : tree.derive(source.random, tree[block.node])};
    }
    make(block);
  });
  current_ = caller;
  if (first_born_ != 0) {
    if (type.is_atomic()) unscheduled_.push(block);
  } else {
    first_types_.insert(&type);
  }
  return {block.id, block.node};
}

Engine::Engine(Prototype model, const KernelOptions& options) : model_(std::move(model)) {
  outside_.identity = &typeid(void);
  outside_.ports = model_.type().ports;
  outside_.inputs = model_.type().inputs;
  const std::uint32_t leaf = tree.intern(options.name);
  Block& outside = tree.add(outside_, none, leaf, Builder::no_index);
  routes.add_pins(outside);
  new (&outside_.stream(outside)) Stream{options.random};
  try {
    link_to_outside(add(outside, outside, model_.type(), leaf, Builder::no_index,
                        [&](Block& block) { create(block, model_.model()); }));
  } catch (...) {
    const RunError error = current_run_error(current_path(), {});
    throw Error(fmt::format("{}: {}", error.source(), error.cause()), error.hint());
  }
  first_born_ = tree.next_id;
  start();
}

void Engine::link_to_outside(PartId top) {
  Block& outside = *tree[0].block;
  Block& inner = *tree.find(top);
  bus_positions_.resize(outside_.ports.size());
  for (std::uint32_t port = 0, outputs = 0; port < outside_.ports.size(); ++port) {
    if (outside_.ports[port].to_value == nullptr) continue;
    if (port < outside_.inputs) {
      inputs_.push_back(port);
      routes.link(outside, port, inner, port);
    } else {
      bus_positions_[port] = outputs++;
      routes.link(inner, port, outside, port);
    }
  }
}

void Engine::create(Block& block, const void* model) {
  if (++depth_ > max_model_depth) throw Error(fmt::format("models nest more than {} deep", max_model_depth));
  Builder builder(*this, block, block);
  block.type->create(block, model, builder);
  if (!block.type->is_atomic()) check_names(block);
  --depth_;
}

void Engine::check_names(const Block& coupled) const {
  std::vector<Node*> parts;
  tree.for_each_child(coupled, [&](Node& node) {
    parts.push_back(&node);
    return true;
  });
  const auto name = [](const Node* node) { return std::pair(node->leaf, node->index); };
  if (!std::ranges::is_sorted(parts, {}, name)) std::ranges::stable_sort(parts, {}, name);
  if (const auto twice = std::ranges::adjacent_find(parts, {}, name); twice != parts.end()) {
    throw Error(fmt::format("two parts are named `{}`", tree.name(**twice)),
                "give each an index: parts.add(name, index, model)");
  }
}

void Engine::remove(Block& block) {
  routes.remove_links(block);
  while (!block.type->is_atomic() && block.first_child != none) remove(*tree[block.first_child].block);
  tree.remove(block);
}

}  // namespace detail

using detail::Block;

Tag Builder::tag() const { return engine_.tag(); }

PartId Builder::add_part(std::string_view name, std::size_t index, const detail::ModelType& type,
                         const void* model) {
  if (index >= detail::Node::born && index != no_index) throw Error("a part's index is too large");
  return engine_.add(scope_, author_, type, engine_.tree.intern(name), static_cast<std::uint32_t>(index),
                     [&](Block& block) { engine_.create(block, model); });
}

PartId Builder::clone_author() {
  return engine_.add(scope_, author_, *author_.type, engine_.tree[author_.node].leaf, no_index,
                     [&](Block& block) { block.type->clone(block, author_); });
}

bool Builder::has_part(PartId part) const {
  return engine_.tree.find(part) != nullptr && engine_.tree[part.slot].parent == scope_.node;
}

namespace {

[[noreturn, gnu::noinline]] void refuse_part(const detail::Tree& tree, const Block& scope, PartId part) {
  if (tree.find(part) == nullptr)
    throw Error(fmt::format("the model with the id {} does not exist", part.id));
  throw Error(fmt::format("{} is not a part of {}", tree.path(part.slot), tree.path(scope.node)),
              "reach it through the ports of the coupled models between");
}

[[noreturn, gnu::noinline]] void refuse_type(const detail::Tree& tree, PartId part) {
  throw Error(fmt::format("{} is a model of another type", tree.path(part.slot)));
}

}  // namespace

Block& Builder::block_of(PartId part) const {
  Block* block = engine_.tree.find(part);
  if (block == nullptr || (block != &scope_ && engine_.tree[part.slot].parent != scope_.node)) {
    refuse_part(engine_.tree, scope_, part);
  }
  return *block;
}

Block& Builder::block_of(const PartId& part, const std::type_info& type) const {
  Block& block = block_of(part);
  if (type != *block.type->identity) refuse_type(engine_.tree, part);
  return block;
}

Block& Builder::block_with(detail::PortId port) const {
  Block& block = block_of(port.part());
  if (port.port() >= block.type->ports.size()) refuse_type(engine_.tree, port.part());
  return block;
}

PartId Builder::find_part(std::string_view name, std::size_t index) const {
  const detail::Tree& tree = engine_.tree;
  PartId found;
  tree.for_each_child(scope_, [&](const detail::Node& node) {
    if (node.index == index && tree.leaf(node.leaf) == name) found = {node.block->id, node.block->node};
    return found.id == 0;
  });
  if (found.id == 0) throw Error(fmt::format("{} has no part `{}`", tree.path(scope_.node), name));
  return found;
}

void Builder::link(detail::PortId from, detail::PortId to) {
  Block& sender = block_with(from);
  Block& receiver = block_with(to);
  detail::Routes& routes = engine_.routes;
  if (const char* fault = detail::link_fault(scope_, sender, from.port(), receiver, to.port())) [[unlikely]] {
    throw Error(fmt::format("cannot link {} to {}: {}", routes.path(sender, from.port()),
                            routes.path(receiver, to.port()), fault));
  }
  routes.link(sender, from.port(), receiver, to.port());
}

void Builder::remove_link(detail::PortId from, detail::PortId to) {
  const Block& sender = block_with(from);
  const Block& receiver = block_with(to);
  detail::Routes& routes = engine_.routes;
  if (detail::link_fault(scope_, sender, from.port(), receiver, to.port()) == nullptr &&
      routes.unlink(sender, from.port(), receiver, to.port())) {
    return;
  }
  throw Error(fmt::format("there is no link from {} to {}", routes.path(sender, from.port()),
                          routes.path(receiver, to.port())));
}

void Builder::remove_part(PartId part) {
  if (engine_.tree.find(part) == nullptr) return;
  if (&block_of(part) == &scope_) throw Error("a part cannot remove the coupled model around it");
  engine_.doom(part);
}

}  // namespace simweft
