#include <fmt/format.h>

#include <algorithm>

#include "archive.hpp"
#include "description.hpp"
#include "simweft/simulators/fmu.hpp"

namespace simweft {
namespace fmu {
namespace {

std::string abilities_text(const Abilities& abilities) {
  std::vector<std::string_view> words;
  if (abilities.varies_step) words.emplace_back("variable step");
  if (abilities.has_event_mode) words.emplace_back("event mode");
  if (abilities.returns_early) words.emplace_back("early return");
  if (abilities.saves_state) words.emplace_back("saves its state");
  if (abilities.once_per_process) words.emplace_back("once per process");
  return words.empty() ? "yes" : fmt::to_string(fmt::join(words, ", "));
}

std::string type_text(const Description& description, const Variable& variable) {
  std::string text(scalar_names[static_cast<std::size_t>(variable.scalar)]);
  for (const auto& [size, reference] : variable.dimensions) {
    const auto length = reference ? std::ranges::find(description.variables, *reference, &Variable::reference)
                                  : description.variables.end();
    text += fmt::format("[{}]", length == description.variables.end() ? std::to_string(size) : length->name);
  }
  std::vector<std::string> notes;
  if (!variable.unit.empty()) notes.push_back(variable.unit);
  for (const Variable::Item& item : variable.items) notes.push_back(item.name);
  return notes.empty() ? text : fmt::format("{} ({})", text, fmt::join(notes, ", "));
}

std::string variables_text(const Description& description) {
  using Row = std::array<std::string, 6>;
  std::vector<Row> rows{{"name", "causality", "variability", "type", "start", "description"}};
  for (const Variable& variable : description.variables) {
    rows.push_back({variable.name, variable.causality, variable.variability, type_text(description, variable),
                    variable.start, variable.description});
  }
  constexpr std::size_t widest = 40;
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(row[i].size(), widths[i], widest);
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string description_text(const Archive& archive) {
  const Description description(archive.read(description_file));
  std::string text = fmt::format("{}: an FMU of FMI {}\n", description.name, description.version);
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:21}{}\n", label, value);
  };
  add("description", description.summary);
  add("made by", description.tool);
  add("platforms", fmt::to_string(fmt::join(archive.folders_in("binaries/"), ", ")));
  for (std::size_t i = 0; i < interface_names.size(); ++i) {
    add(interface_names[i], description.interfaces[i] ? abilities_text(*description.interfaces[i]) : "no");
  }
  if (description.has_scheduled_execution) add("scheduled execution", "offered, but not supported");
  if (description.step) add("suggested step", fmt::format("{} s", *description.step));
  if (description.stop) add("suggested end", fmt::format("{} s", *description.stop));
  if (description.tolerance) add("suggested tolerance", fmt::to_string(*description.tolerance));
  return text + "variables:\n" + variables_text(description);
}

}  // namespace
}  // namespace fmu

std::string describe_fmu(const std::string& path) {
  Problems problems;
  std::string text;
  problems.attempt({path}, [&] { text = fmu::description_text(fmu::Archive(path)); });
  problems.throw_if_any();
  return text;
}

}  // namespace simweft
