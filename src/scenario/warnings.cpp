#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "layers.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

/// Whether `holds` is true of `setting` or of anything in it.
template <class Condition>
bool anywhere_in(const Setting* setting, const Condition& holds) {
  return setting != nullptr &&
         (holds(*setting) || std::ranges::any_of(setting->children, [&](const Setting& child) {
            return anywhere_in(&child, holds);
          }));
}

std::string_view text_in(const Setting* setting) {
  return setting != nullptr && setting->single.kind() == Kind::string
             ? std::string_view(setting->single.text())
             : std::string_view();
}

bool is_used(const std::string& name, const Setting& root, std::span<const Override> overrides) {
  const auto uses = [&, whole = "$" + name, inside = "${" + name + "}"](const Setting& setting) {
    return text_in(&setting) == whole || text_in(&setting).find(inside) != std::string_view::npos ||
           (setting.key == "variants" && setting.find(name) != nullptr);
  };
  return anywhere_in(&root, uses) || std::ranges::any_of(overrides, [&](const Override& change) {
           return anywhere_in(&change.value, uses);
         });
}

void warn_of_idle_parameters(const Setting& root, std::span<const Override> overrides,
                             std::vector<Problem>& warnings) {
  const Setting* parameters = root.find("parameters");
  if (parameters == nullptr) return;
  for (const Setting& parameter : parameters->children) {
    const std::string& name = parameter.key;
    const auto names = [&](const Setting& setting) {
      return setting.key == name || text_in(&setting) == name;
    };
    const bool varied = anywhere_in(root.find("study"), names) || anywhere_in(root.find("solve"), names) ||
                        std::ranges::any_of(overrides, [&](const Override& change) {
                          return parameter_of(change, root) == name;
                        });
    if (!varied || is_used(name, root, overrides)) continue;
    warnings.push_back({parameter.key_at,
                        fmt::format("nothing uses the parameter `{}`, so its value changes nothing", name),
                        fmt::format(R"(write "${}" where it is to count)", name)});
  }
}

void warn_of_repeated_links(const Setting& root, std::vector<Problem>& warnings) {
  const Setting* links = root.find("links");
  if (links == nullptr) return;
  std::map<std::string, std::uint32_t> lines;
  for (const Setting& link : links->children) {
    const auto [first, is_new] = lines.emplace(to_json(link.value()), link.at.line);
    if (is_new) continue;
    warnings.push_back(
        {link.at, fmt::format("this link is in line {} too, so each message arrives twice", first->second)});
  }
}

/// `[parameters]` and a program's `params` take any key, so nothing else would notice.
void warn_of_stray_links(const Setting& root, std::span<const Override> overrides,
                         std::vector<Problem>& warnings) {
  const Setting* simulators = root.find("simulators");
  if (simulators == nullptr || is_used("links", root, overrides)) return;
  const auto stray = [&](const Setting& setting) {
    if (setting.key != "links" || setting.children.empty()) return false;
    const std::string_view from = text_in(setting.children.front().find("from"));
    const std::size_t dot = from.find('.');
    if (dot == std::string_view::npos || simulators->find(from.substr(0, dot)) == nullptr) return false;
    warnings.push_back({setting.key_at, "these `links` belong to the table above them, so they link nothing",
                        "move them above the first [table], or write each as [[links]]"});
    return true;
  };
  for (const char* table : {"parameters", "run", "simulators", "record", "measures", "study", "solve"})
    anywhere_in(root.find(table), stray);
}

}  // namespace

std::vector<Problem> ScenarioFile::warnings(std::span<const Override> overrides) const {
  std::vector<Problem> found;
  warn_of_stray_links(*root_, overrides, found);
  warn_of_idle_parameters(*root_, overrides, found);
  warn_of_repeated_links(*root_, found);
  return found;
}

}  // namespace simweft
