#include <fmt/format.h>

#include <filesystem>

#include "simweft/devs/registry.hpp"
#include "simweft/models/builtin.hpp"
#include "simweft/scenario/scenario.hpp"
#include "simweft/simulators/fmu.hpp"

namespace simweft {
namespace {

/// A quoted string of the DOT language, in which the text stays text.
std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? "\\n" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return quoted + '"';
}

std::string with_note(const std::string& label, std::string_view word, const Value& note) {
  return note.text().empty() ? label : fmt::format("{}\n{} {}", label, word, note.text());
}

}  // namespace

std::string describe_models(std::span<const std::string> plugins, std::span<const std::string> names) {
  Registry registry;
  add_builtin_models(registry);
  Problems problems;
  for (const std::string& plugin : plugins) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(plugin, ignored)) {
      problems.add({"--plugin"}, "there is no file " + in_quotes(plugin));
      continue;
    }
    problems.attempt({"--plugin"}, [&] { registry.load_plugin(std::filesystem::absolute(plugin)); });
  }
  problems.throw_if_any();
  if (names.empty()) return fmt::format("{}\n", fmt::join(registry.names(), "\n"));
  std::string text;
  for (const std::string& name : names) {
    if (!text.empty()) text += '\n';
    const bool is_fmu = name.ends_with(".fmu") || name.ends_with(".FMU");
    problems.attempt({}, [&] { text += is_fmu ? describe_fmu(name) : registry.describe(name); });
    if (!text.ends_with('\n')) text += '\n';
  }
  problems.throw_if_any();
  return text;
}

std::string coupling_to_dot(const Value& coupling) {
  std::string dot = "digraph scenario {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n";
  for (const Value& simulator : coupling.at("simulators").items()) {
    const std::string& name = simulator.at("name").text();
    dot += fmt::format("  {} [label={}];\n", dot_string(name),
                       dot_string(with_note(name, "step", simulator.at("step"))));
  }
  for (const Value& link : coupling.at("links").items()) {
    const std::string ports = link.at("output").text() + " → " + link.at("input").text();
    dot += fmt::format("  {} -> {} [label={}];\n", dot_string(link.at("from").text()),
                       dot_string(link.at("to").text()),
                       dot_string(with_note(ports, "delay", link.at("delay"))));
  }
  return dot + "}\n";
}

}  // namespace simweft
