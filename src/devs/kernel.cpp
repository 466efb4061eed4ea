#include "simweft/devs/kernel.hpp"

#include "engine.hpp"

namespace simweft {

Kernel::Kernel(const Prototype& model, const KernelOptions& options)
    : engine_(std::make_unique<detail::Engine>(model, options)) {}
Kernel::~Kernel() = default;

Tag Kernel::next() const { return engine_->next(); }
void Kernel::run(Time until, std::uint64_t max_microsteps) { engine_->run(until, max_microsteps); }
void Kernel::output(Tag tag, const std::function<void(std::uint32_t, Value)>& send) {
  engine_->output(tag, send);
}
void Kernel::input(Tag tag, std::uint32_t port, const Value& value) { engine_->input(tag, port, value); }
Tag Kernel::transition(Tag tag) { return engine_->transition(tag); }
std::vector<std::string> Kernel::active_models() const { return engine_->active_models(); }
std::optional<Value> Kernel::save() const { return engine_->save(); }
void Kernel::restore(const Value& state) { engine_->restore(state); }

void Kernel::for_each_block(const std::type_info& type,
                            const std::function<void(detail::Block&)>& visit) const {
  engine_->tree.for_each_block([&](detail::Block& block) {
    if (*block.type->identity == type) visit(block);
  });
}

Ports detail::ModelType::bus_ports() const {
  Ports shown;
  for (std::size_t position = 0; position < ports.size(); ++position) {
    const PortType& port = ports[position];
    if (port.to_value != nullptr)
      (position < inputs ? shown.inputs : shown.outputs).push_back({port.name, port.type});
  }
  return shown;
}

}  // namespace simweft
