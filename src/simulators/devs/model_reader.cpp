#include "model_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assembly.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

/// Of one simulator, counting each use of a model.
constexpr std::size_t max_parts = 200'000;
constexpr std::size_t max_nesting = 64;

/// One of a scenario's `[models]`, as it was written.
struct WrittenModel final : Registry::Entry {
  explicit WrittenModel(const Setting& table) : definition(table) {}

  std::string describe() const override {
    const Setting* parameters = definition.find("parameters");
    return parameters == nullptr ? std::string()
                                 : fmt::format("parameters: {}\n", to_json(parameters->value()));
  }

  const Setting& definition;
};

/// Replaces each "$name" that is a key of `defaults` by what `given` holds for it, or else by the default.
void substitute(Setting& setting, const Setting& defaults, const Setting& given) {
  for (Setting& child : setting.children) substitute(child, defaults, given);
  if (setting.single.kind() != Kind::string || !setting.single.text().starts_with('$')) return;
  const std::string name = setting.single.text().substr(1);
  if (defaults.find(name) == nullptr) return;
  Setting value = *(given.find(name) != nullptr ? given : defaults).find(name);
  value.key = std::move(setting.key);
  value.key_at = std::move(setting.key_at);
  setting = std::move(value);
}

}  // namespace

void read_models(const Setting& models, Registry& registry, Problems& problems) {
  if (models.form != Setting::Form::table) return Section(models, problems).finish();
  for (const Setting& definition : models.children) {
    if (definition.find("kind") != nullptr) continue;
    Section section(definition, problems);
    const std::string summary = section.text("summary").value_or("");
    section.entries("parameters");
    section.get("parts", Section::Need::required);
    section.get("links");
    section.finish();
    problems.attempt(definition.key_at, [&] {
      registry.add(definition.key, summary, std::make_shared<WrittenModel>(definition));
    });
  }
}

namespace devs {

std::optional<Prototype> ModelReader::read(Section& section) {
  const std::optional<std::string> name = section.text("model", Section::Need::required);
  const Setting* given = section.get("params");
  const Setting no_params{.form = Setting::Form::table, .at = section.at("model")};
  const Setting& params = given != nullptr ? *given : no_params;
  std::optional<Prototype> model;
  if (!name || parts_ > max_parts) return model;
  problems_.attempt(section.at("model"), [&] {
    if (++parts_ > max_parts)
      throw Error(fmt::format("a simulator is put together from at most {} parts", max_parts));
    const Registry::Entry& entry = registry_.at(*name);
    if (const auto* compiled = dynamic_cast<const Registry::Model*>(&entry)) {
      model = bind(*compiled, params);
      return;
    }
    if (const auto* source = dynamic_cast<const ModelSource*>(&entry)) {
      model = source->read(params, files_, problems_);
      return;
    }
    const auto* written = dynamic_cast<const WrittenModel*>(&entry);
    if (written == nullptr) {
      throw Error(fmt::format("`{}` is not a DEVS model", *name),
                  "`simweft describe` says which kind runs it");
    }
    if (std::ranges::count(open_, *name) > 0) {
      throw Error(fmt::format("`{}` contains itself: {} > {}", *name, fmt::join(open_, " > "), *name));
    }
    if (open_.size() == max_nesting) throw Error(fmt::format("`[models]` nest at most {} deep", max_nesting));
    open_.push_back(*name);
    model = assemble(written->definition, params);
    open_.pop_back();
  });
  return model;
}

std::optional<Prototype> ModelReader::bind(const Registry::Model& model, const Setting& params) {
  const std::optional<Value> given = read_parameters(params, model.parameters.type, files_, problems_);
  if (!given) return std::nullopt;
  try {
    return model.make(*given);
  } catch (const ParameterError& error) {
    add_refusal(error, params, model.parameters.type, files_, problems_);
  } catch (const Error& error) {
    problems_.add(params.at, error.message(), error.hint());
  }
  return std::nullopt;
}

std::optional<Prototype> ModelReader::assemble(const Setting& written, const Setting& params) {
  const std::size_t before = problems_.size();
  Section given(params, problems_);
  std::optional<Setting> filled_in;
  if (const Setting* defaults = written.find("parameters")) {
    for (const Setting& parameter : defaults->children) given.get(parameter.key);
    substitute(filled_in.emplace(written), *defaults, params);
  }
  given.finish();

  Section section(filled_in ? *filled_in : written, problems_);
  Assembly assembly(problems_);
  for (const Setting& table : section.entries("parts")) {
    Section part(table, problems_);
    if (table.key.find('.') != std::string::npos) problems_.add(table.key_at, "a part's name holds no dot");
    assembly.add(table.key, read(part));
    part.finish();
  }
  for (const Setting& table : section.items("links")) {
    Section link(table, problems_);
    assembly.link(link);
    if (const Setting* delay = table.find("delay")) {
      problems_.add(delay->key_at, "a link between parts has no delay", "put a std.Delay between them");
    } else {
      link.finish();
    }
  }
  if (problems_.size() != before || parts_ > max_parts) return std::nullopt;
  return std::move(assembly).finish();
}

}  // namespace devs
}  // namespace simweft
