#include "parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "layers.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

/// Parameters that hold each other several times over could otherwise fill the memory.
constexpr std::size_t most_replaced = 10'000'000;

bool is_name(std::string_view text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c >= 0x80; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, fits);
}

std::string as_text(const Setting& setting) {
  return setting.single.kind() == Kind::string ? setting.single.text() : to_json(setting.value());
}

class Replacer {
 public:
  Replacer(const Setting& root, Problems& problems) : problems_(problems) {
    if (const Setting* table = root.find("parameters")) parameters_ = *table;
  }

  void replace(Setting& setting, std::span<const std::string> kept = {}) {
    if (!open_.empty()) spend(setting, 1);
    for (Setting& child : setting.children) replace(child, kept);
    if (setting.single.kind() != Kind::string || setting.single.text().find('$') == std::string::npos) return;
    const std::string text = setting.single.text();
    if (text.starts_with("$$") && is_name(text.substr(2))) {
      setting.single = text.substr(1);
    } else if (!text.starts_with('$') || !is_name(text.substr(1))) {
      setting.single = interpolated(setting, text);
    } else if (std::ranges::count(kept, text.substr(1)) == 0) {
      if (auto value = value_of(text.substr(1), setting.at)) {
        value->key = setting.key;
        value->key_at = setting.key_at;
        setting = std::move(*value);
      }
    }
  }

  std::optional<Setting> value_of(const std::string& name, const Location& at) {
    const Setting* parameter = parameters_.find(name);
    if (parameter == nullptr) {
      problems_.add(at, fmt::format("there is no parameter `{}`", name),
                    suggest(name, keys_of(&parameters_), "parameters"));
      problems_.mute(at);
      return std::nullopt;
    }
    if (const bool loops = std::ranges::count(open_, name) != 0; loops || open_.size() > max_value_depth) {
      problems_.add(at, loops ? fmt::format("the parameter `{}` is defined by itself", name)
                              : fmt::format("parameters use each other more than {} deep", max_value_depth));
      problems_.throw_if_any();
    }
    Setting value = *parameter;
    open_.push_back(name);
    replace(value);
    open_.pop_back();
    return value;
  }

 private:
  /// Braces around anything but a parameter's name stay, since a shell command may hold them.
  std::string interpolated(const Setting& setting, std::string text) {
    for (std::size_t start = 0; (start = text.find("${", start)) != std::string::npos;) {
      const std::size_t end = text.find('}', start);
      if (end == std::string::npos) break;
      const std::string name = text.substr(start + 2, end - start - 2);
      if (parameters_.find(name) == nullptr) {
        start += 2;
        continue;
      }
      const std::string value = as_text(*value_of(name, setting.at));
      spend(setting, value.size());
      text.replace(start, end + 1 - start, value);
      start += value.size();
    }
    return text;
  }

  void spend(const Setting& setting, std::size_t amount) {
    replaced_ += amount;
    if (replaced_ <= most_replaced) return;
    throw InputError({setting.at, fmt::format("the parameters expand to over {} values", most_replaced)});
  }

  Setting parameters_;
  Problems& problems_;
  /// The parameters whose values are being worked out, outermost first.
  std::vector<std::string> open_;
  std::size_t replaced_ = 0;
};

/// A model lists its parameters as a table of defaults or as a list of names.
std::vector<std::string> own_parameters(const Setting& model) {
  const Setting* parameters = model.find("parameters");
  std::vector<std::string> names = keys_of(parameters);
  if (parameters != nullptr && parameters->form == Setting::Form::list) {
    for (const Setting& item : parameters->children) names.push_back(as_text(item));
  }
  return names;
}

bool sets_parameter(const Setting& group, const std::string& name) {
  return std::ranges::any_of(group.children, [&](const Setting& variant) {
    const Setting* parameters = variant.find("parameters");
    return parameters != nullptr && parameters->find(name) != nullptr;
  });
}

bool choose_variant(Setting& root, const Setting& group, Problems& problems) {
  const auto value = Replacer(root, problems).value_of(group.key, group.key_at);
  if (!value) return false;
  const std::string name = as_text(*value);
  const Setting* variant = group.find(name);
  if (variant == nullptr) {
    problems.add(value->at, fmt::format("`{}` has no variant {}", group.key, in_quotes(name)),
                 suggest(name, keys_of(&group), "variants"));
    return false;
  }
  lay_over(root, *variant, problems);
  return true;
}

}  // namespace

bool choose_variants(Setting& root, std::span<const Override> overrides, Problems& problems) {
  const auto set_parameters = [&] {
    for (const Override& change : overrides) {
      if (parameter_of(change, root)) apply_override(root, change, problems);
    }
  };
  bool chosen = true;
  std::vector<Setting> groups;
  while (true) {
    // A variant may bring variants of its own.
    const std::span<const Setting> found = Section(root, problems).entries("variants");
    groups.insert(groups.end(), found.begin(), found.end());
    take_entry(root, "variants");
    set_parameters();
    if (groups.empty()) return chosen;
    // A parameter's variant is chosen once no other variant can change that parameter.
    const auto next = std::ranges::find_if(groups, [&](const Setting& group) {
      return std::ranges::none_of(groups,
                                  [&](const Setting& other) { return sets_parameter(other, group.key); });
    });
    if (next == groups.end()) {
      problems.add(groups.front().key_at, "these variants set the parameters that choose them");
      return false;
    }
    chosen = choose_variant(root, *next, problems) && chosen;
    groups.erase(next);
  }
}

void replace_parameters(Setting& root, Problems& problems) {
  Replacer replacer(root, problems);
  for (Setting& entry : root.children) {
    if (entry.key != "models") {
      replacer.replace(entry);
      continue;
    }
    for (Setting& model : entry.children) {
      const std::vector<std::string> own = own_parameters(model);
      for (Setting& part : model.children) {
        replacer.replace(part, part.key == "parameters" ? std::span<const std::string>() : own);
      }
    }
  }
}

}  // namespace simweft
