#include "simweft/simulators/ode.hpp"

#include "equations.hpp"
#include "simweft/simulators/devs.hpp"

namespace simweft {
namespace {

class WrittenEquations final : public ModelSource {
 public:
  explicit WrittenEquations(Setting definition) : definition_(std::move(definition)) {}

  std::optional<ode::Equations> equations(const Setting* params, Problems& problems) const {
    Section section(definition_, problems);
    section.choice("kind", {"ode"});
    section.text("summary");
    std::optional<ode::Equations> read = ode::read_equations(section, params);
    section.finish();
    return read;
  }

  std::optional<Prototype> read(const Setting& params, InputFiles& /*files*/,
                                Problems& problems) const override {
    std::optional<ode::Equations> read = equations(&params, problems);
    return read ? std::optional(ode::make_prototype(std::move(*read))) : std::nullopt;
  }

  std::string describe() const override {
    Problems problems;
    const std::optional<ode::Equations> read = equations(nullptr, problems);
    return read ? simweft::describe(read->ports) : "";
  }

 private:
  Setting definition_;
};

}  // namespace

std::unique_ptr<Blueprint> read_ode(Section& section, InputFiles& files, const Registry& registry) {
  if (section.get("model") != nullptr) return read_devs(section, files, registry);
  std::optional<ode::Equations> equations = ode::read_equations(section, nullptr);
  return equations ? make_devs_blueprint(ode::make_prototype(std::move(*equations)), section.at()) : nullptr;
}

void read_ode_models(const Setting& models, Registry& registry, Problems& problems) {
  for (const Setting& definition : models.children) {
    if (definition.find("kind") == nullptr) continue;
    const auto source = std::make_shared<WrittenEquations>(definition);
    source->equations(nullptr, problems);
    const std::string summary = Section(definition, problems).text("summary").value_or("");
    problems.attempt(definition.key_at, [&] { registry.add(definition.key, summary, source); });
  }
}

}  // namespace simweft
