#include "reference_kernel.hpp"

#include <algorithm>

namespace simweft::test {

ReferenceKernel::ReferenceKernel(const Shape& shape) {
  build(shape, 0);
  for (auto& [id, model] : models_) {
    model.last = 0s;
    if (model.is_atomic) model.next = {model.state.time_advance(), 0};
  }
}

PartId ReferenceKernel::build(const Shape& shape, std::uint64_t parent) {
  const PartId id{next_id_++};
  models_.emplace(id.id, Model{parent, shape.parts.empty(), Behaviour(shape.seed)});
  std::map<int, PartId> ids{{Shape::own, id}};
  for (const Shape& part : shape.parts) ids.emplace(static_cast<int>(ids.size()) - 1, build(part, id.id));
  for (const Shape::Wire& wire : shape.wires)
    link({ids[wire.from], wire.from_port}, {ids[wire.to], wire.to_port});
  return id;
}

PartId ReferenceKernel::clone() {
  models_.emplace(next_id_, Model{parent().id, true, state(self())});
  return {next_id_++};
}

void ReferenceKernel::unlink(Plug from, Plug to) {
  links_.erase(
      std::ranges::find(links_, std::pair<End, End>{{from.part.id, from.port}, {to.part.id, to.port}}));
}

void ReferenceKernel::erase(std::uint64_t id) {
  for (std::uint64_t other = id + 1; other < next_id_; ++other) {
    if (models_.contains(other) && models_.at(other).parent == id) erase(other);
  }
  models_.erase(id);
  std::erase_if(links_, [&](const auto& link) { return link.first.first == id || link.second.first == id; });
}

Tag ReferenceKernel::next() const {
  Tag least = never_tag;
  for (const auto& [id, model] : models_) least = std::min(least, model.next);
  return least;
}

void ReferenceKernel::route(End at, int value) {
  const auto [id, port] = at;
  Model& model = models_.at(id);
  if (id == top && port >= inputs_each) leaving_.emplace_back(port - inputs_each, value);
  if (model.is_atomic && port < inputs_each) {
    model.bags[port].push_back(value);
    if (std::ranges::count(active_, id) == 0) active_.push_back(id);
  }
  for (const auto& [from, to] : links_) {
    if (from == at) route(to, value);
  }
}

ReferenceKernel::Messages ReferenceKernel::step(Tag tag, const Messages& inputs,
                                                std::vector<std::string>& trace) {
  active_.clear();
  for (const auto& [id, model] : models_) {
    if (model.next == tag) active_.push_back(id);
  }
  for (const std::uint64_t id : std::vector(active_)) {
    for (const auto& [port, value] : models_.at(id).state.outputs()) route({id, inputs_each + port}, value);
  }
  for (const auto& [port, value] : inputs) route({top, port}, value);

  for (const std::uint64_t id : active_) {
    Model& model = models_.at(id);
    const bool imminent = model.next == tag;
    const Duration elapsed = imminent ? 0s : tag.time - model.last;
    trace.push_back(model.state.transition(tag, {id}, imminent, elapsed, std::exchange(model.bags, {})));
    model.last = never;
  }
  std::ranges::sort(active_);
  for (const std::uint64_t id : active_) models_.at(current_ = id).state.restructure(*this);
  for (const std::uint64_t id : std::exchange(doomed_, {})) erase(id);
  for (auto& [id, model] : models_) {
    if (!model.is_atomic || model.last != never) continue;
    model.last = tag.time;
    model.next = tag.after(model.state.time_advance());
  }
  return std::exchange(leaving_, {});
}

}  // namespace simweft::test
