#include "model_reader.hpp"
#include "simweft/simulators/devs.hpp"

namespace simweft {
namespace {

class DevsSimulator final : public Simulator {
 public:
  DevsSimulator(const Prototype& model, const KernelOptions& options)
      : ports_(model.ports()), kernel_(model, options) {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return kernel_.next(); }

  void output(Tag tag, std::vector<Message>& outputs) override {
    kernel_.output(tag,
                   [&](std::uint32_t port, Value value) { outputs.push_back({port, std::move(value)}); });
  }
  Tag transition(Tag tag, std::span<const Message> inputs) override {
    for (const Message& message : inputs) kernel_.input(tag, message.port, message.value);
    return kernel_.transition(tag);
  }

  std::optional<Value> save() override { return kernel_.save(); }
  Tag restore(const Value& state) override {
    kernel_.restore(state);
    return kernel_.next();
  }
  std::vector<std::string> active_models() const override { return kernel_.active_models(); }

 private:
  Ports ports_;
  Kernel kernel_;
};

class DevsBlueprint final : public Blueprint {
 public:
  DevsBlueprint(Prototype model, Location at) : model_(std::move(model)), at_(std::move(at)) {}

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    try {
      return make_devs_simulator(model_, {setup.name, setup.random});
    } catch (const RunError&) {
      throw;
    } catch (const Error& error) {
      throw InputError(Problem{at_, error.message(), error.hint()});
    }
  }

 private:
  Prototype model_;
  Location at_;
};

}  // namespace

std::unique_ptr<Simulator> make_devs_simulator(const Prototype& model, const KernelOptions& options) {
  return std::make_unique<DevsSimulator>(model, options);
}

std::unique_ptr<Blueprint> make_devs_blueprint(Prototype model, Location at) {
  return std::make_unique<DevsBlueprint>(std::move(model), std::move(at));
}

std::unique_ptr<Blueprint> read_devs(Section& section, InputFiles& files, const Registry& registry) {
  std::optional<Prototype> model = devs::ModelReader(registry, files, section.problems()).read(section);
  return model ? make_devs_blueprint(std::move(*model), section.at("model")) : nullptr;
}

}  // namespace simweft
