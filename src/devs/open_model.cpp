#include "simweft/devs/open_model.hpp"

namespace simweft::detail {
namespace {

struct OpenPlan {
  ModelType type;
  std::function<std::unique_ptr<OpenModel>(Context&)> make;
};

struct OpenBody {
  std::unique_ptr<OpenModel> model;
  std::vector<Output<Value>> outputs;
  std::vector<Input<Value>> inputs;
  std::vector<Bag> bags;

  static OpenBody& of(Block& block) { return *block.at<OpenBody>(block.type->body_offset); }
};

Context context_of(Block& block, Tag tag) {
  return {tag, {block.id, block.node}, block.type->stream(block).random};
}

void create_open(Block& block, const void* plan, Builder& builder) {
  const ModelType& type = *block.type;
  Context context = context_of(block, builder.tag());
  OpenBody body{static_cast<const OpenPlan*>(plan)->make(context)};
  body.outputs.resize(type.routes());
  body.inputs.resize(type.inputs);
  new (&OpenBody::of(block)) OpenBody(std::move(body));
}

void output_open(Block& block, Post& post) {
  OpenBody& body = OpenBody::of(block);
  const Target* route = block.routes();
  for (Output<Value>& port : body.outputs) port.bind(post, *route++);
  body.model->output(body.outputs, context_of(block, post.tag));
}

Duration transition_open(Block& block, Post& post, bool imminent) {
  OpenBody& body = OpenBody::of(block);
  std::span<const Input<Value>> inputs;
  if (block.inbox > Block::awake) {
    body.bags.assign(body.inputs.size(), {post.letters.begin()});
    sort_letters<false>(block, post, body.bags.data());
    for (std::size_t port = 0; port < body.bags.size(); ++port) body.inputs[port].bind(body.bags[port]);
    inputs = body.inputs;
  }
  Context context = context_of(block, post.tag);
  body.model->transition(imminent, post.tag.time - block.last, inputs, context);
  return body.model->time_advance();
}

}  // namespace
}  // namespace simweft::detail

simweft::Prototype simweft::open_prototype(const Ports& ports,
                                           std::function<std::unique_ptr<OpenModel>(Context&)> make,
                                           bool can_save) {
  using namespace detail;
  const auto plan = std::make_shared<OpenPlan>(OpenPlan{.make = std::move(make)});
  ModelType& type = plan->type;
  for (const std::vector<Port>* side : {&ports.inputs, &ports.outputs}) {
    for (const Port& port : *side) {
      type.ports.push_back(PortType::of<Value>(port.name));
      type.ports.back().type = port.type;
    }
  }
  type.inputs = static_cast<std::uint32_t>(ports.inputs.size());
  if (type.ports.size() > UINT16_MAX) throw Error("a model has at most 65,535 ports");
  type.identity = can_save ? &typeid(OpenModel) : &typeid(OpenPlan);
  type.body_offset = Block::stream_offset(ports.outputs.size()) + sizeof(Stream);
  type.body_size = sizeof(OpenBody);
  type.create = create_open;
  type.output = output_open;
  type.transition = transition_open;
  type.time_advance = [](Block& block) { return OpenBody::of(block).model->time_advance(); };
  type.destroy = [](Block& block) { OpenBody::of(block).~OpenBody(); };
  if (can_save) {
    type.save_state = [](Block& block) { return OpenBody::of(block).model->save(); };
    type.load_state = [](Block& block, const Value& state) { OpenBody::of(block).model->load(state); };
  }
  return {type, plan};
}
