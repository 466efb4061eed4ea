#include "layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace simweft {
namespace {

using Form = Setting::Form;

/// The tables whose keys are the user's own names, with the word for one entry.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> named_tables{
    {{"parameters", "parameter"}, {"simulators", "simulator"}, {"measures", "measure"}, {"models", "model"}}};
/// The top-level tables that `--set` may have to make, and that a simulator could be named after.
constexpr std::array<std::string_view, 7> optional_tables{"run",   "record",     "measures", "study",
                                                          "solve", "federation", "entities"};
/// What a simulator keeps when a layer changes its kind.
constexpr std::array<std::string_view, 6> keys_of_any_kind{"params",    "step", "publish",
                                                           "subscribe", "owns", "rank"};

Setting& put_entry(Setting& table, Setting entry) {
  const auto place = std::ranges::lower_bound(table.children, entry.key, {}, &Setting::key);
  if (place != table.children.end() && place->key == entry.key) return *place = std::move(entry);
  return *table.children.insert(place, std::move(entry));
}

std::string text_at(const Setting& table, std::string_view key) {
  const Setting* entry = table.find(key);
  return entry != nullptr && entry->single.kind() == Kind::string ? entry->single.text() : std::string();
}

std::string link_name(const Setting& link) { return text_at(link, "from") + " -> " + text_at(link, "to"); }

/// Splits at dots and brackets, but not inside double quotes.
std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> steps(1);
  bool quoted = false;
  for (const char c : path) {
    if (c == '"') {
      quoted = !quoted;
    } else if (!quoted && (c == '.' || c == '[')) {
      steps.emplace_back();
    } else if (quoted || c != ']') {
      steps.back() += c;
    }
  }
  return steps;
}

void merge(Setting& base, Setting layer) {
  if (base.form != Form::table || layer.form != Form::table) {
    base = std::move(layer);
    return;
  }
  std::vector<Setting> added;
  for (Setting& entry : layer.children) {
    if (Setting* below = find_entry(base, entry.key)) {
      merge(*below, std::move(entry));
    } else {
      added.push_back(std::move(entry));
    }
  }
  const auto first_added = base.children.insert(base.children.end(), std::make_move_iterator(added.begin()),
                                                std::make_move_iterator(added.end()));
  std::ranges::inplace_merge(base.children, first_added, {}, &Setting::key);
}

void drop_keys_of_old_kinds(Setting& simulators, const Setting& layer) {
  for (const Setting& above : layer.children) {
    Setting* below = find_entry(simulators, above.key);
    if (below == nullptr || below->find("kind") == nullptr || above.find("kind") == nullptr ||
        text_at(above, "kind") == text_at(*below, "kind")) {
      continue;
    }
    std::erase_if(below->children,
                  [](const Setting& entry) { return std::ranges::count(keys_of_any_kind, entry.key) == 0; });
    below->at = above.at;
  }
}

void join(Setting& list, Setting layer) {
  if (list.key == "links") {
    std::set<std::string> restated;
    for (const Setting& link : layer.children) restated.insert(link_name(link));
    std::erase_if(list.children, [&](const Setting& link) { return restated.contains(link_name(link)); });
  }
  std::ranges::move(layer.children, std::back_inserter(list.children));
}

/// Joins each list in `additions` to the one at the same path in `base`.
void add_to_lists(Setting& base, Setting additions, Problems& problems) {
  if (additions.form != Form::table) {
    return problems.add(additions.at, "`add` takes lists, each at the path of the list that it extends",
                        R"(write it like add.record.ports = ["basin.storage"])");
  }
  for (Setting& entry : additions.children) {
    Setting* below = find_entry(base, entry.key);
    if (below == nullptr) {
      problems.add(entry.key_at, fmt::format("there is no `{}` to add to", entry.key),
                   suggest(entry.key, keys_of(&base), "keys there"));
    } else if (entry.form != Form::list) {
      add_to_lists(*below, std::move(entry), problems);
    } else if (below->form == Form::list) {
      std::ranges::move(entry.children, std::back_inserter(below->children));
    } else {
      problems.add(entry.key_at,
                   fmt::format("`{}` is not written as a list, so nothing can be added to it", entry.key));
    }
  }
}

template <class Condition>
std::size_t remove_links(Setting& root, Condition condition) {
  Setting* links = find_entry(root, "links");
  return links == nullptr ? 0 : std::erase_if(links->children, std::move(condition));
}

void remove_named(Setting& root, const std::string& name) {
  if (remove_links(root, [&](const Setting& link) { return link_name(link) == name; }) != 0) return;
  const std::vector<std::string> steps = split_path(name);
  Setting* table = &root;
  for (const std::string& step : steps) {
    if (table->find(step) == nullptr) {
      throw Error(fmt::format("there is no {} to remove", in_quotes(name)),
                  name.find("->") != std::string::npos ? R"(name a link like "a.out -> b.in")"
                                                       : suggest(step, keys_of(table), "keys there"));
    }
    if (&step != &steps.back()) table = find_entry(*table, step);
  }
  take_entry(*table, steps.back());
  if (steps.size() != 2 || steps.front() != "simulators") return;
  remove_links(root, [prefix = steps.back() + "."](const Setting& link) {
    return text_at(link, "from").starts_with(prefix) || text_at(link, "to").starts_with(prefix);
  });
}

Setting& item_at(Setting& list, const std::string& step) {
  std::size_t position = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), position);
  if (error != std::errc{} || end != step.data() + step.size() || position >= list.children.size()) {
    throw Error(fmt::format("`{}` has no item {}", list.key, in_quotes(step)),
                fmt::format("it is a list of {}, counted from 0", list.children.size()));
  }
  return list.children[position];
}

/// Most new keys are checked by whoever reads their table. These are the ones that nobody would miss.
void check_new_key(const Setting& root, const Setting& table, std::span<const std::string> steps,
                   std::size_t depth) {
  const std::string& key = steps[depth];
  const bool whole = depth + 1 == steps.size();
  for (const auto& [name, word] : named_tables) {
    if (depth == 1 && steps[0] == name && (!whole || name == "parameters")) {
      throw Error(fmt::format("there is no {} `{}`", word, key), suggest(key, keys_of(&table), name));
    }
  }
  const Setting* simulators = root.find("simulators");
  if (depth == 0 && !whole && simulators != nullptr && simulators->find(key) != nullptr &&
      std::ranges::count(optional_tables, key) == 0) {
    throw Error(fmt::format("the path to the simulator `{}` starts with `simulators`", key),
                fmt::format("its parameters are at simulators.{}.params.NAME", key));
  }
  // A program takes any parameter, so only a near miss of one in the file gives a slip away.
  if (depth < 3 || steps[0] != "simulators" || steps[2] != "params") return;
  const Setting* simulator = root.find("simulators")->find(steps[1]);
  if (simulator == nullptr || text_at(*simulator, "kind") != "process") return;
  if (const auto meant = nearest(key, keys_of(&table))) {
    throw Error(fmt::format("the file gives {} no parameter `{}`", steps[1], key),
                fmt::format("did you mean `{}`? If not, write the new one in the file first", *meant));
  }
}

void set_path(Setting& root, std::span<const std::string> steps, Setting value) {
  Setting* here = &root;
  for (std::size_t depth = 0; depth < steps.size(); ++depth) {
    const std::string& step = steps[depth];
    if (here->form == Form::single)
      throw Error(fmt::format("`{}` is a value, not a table", steps[depth - 1]));
    Setting* next = here->form == Form::list ? &item_at(*here, step) : find_entry(*here, step);
    if (next == nullptr) {
      check_new_key(root, *here, steps, depth);
      next = &put_entry(*here, {.form = Form::table, .key = step, .at = value.at, .key_at = value.at});
    }
    here = next;
  }
  value.key = here->key;
  value.key_at = here->key_at;
  *here = std::move(value);
}

}  // namespace

Setting* find_entry(Setting& table, std::string_view key) { return const_cast<Setting*>(table.find(key)); }

std::optional<Setting> take_entry(Setting& table, std::string_view key) {
  Setting* entry = find_entry(table, key);
  if (entry == nullptr) return std::nullopt;
  Setting taken = std::move(*entry);
  table.children.erase(table.children.begin() + (entry - table.children.data()));
  return taken;
}

std::vector<std::string> keys_of(const Setting* table) {
  std::vector<std::string> keys;
  if (table == nullptr || table->form != Form::table) return keys;
  for (const Setting& entry : table->children) keys.push_back(entry.key);
  return keys;
}

void lay_over(Setting& base, Setting layer, Problems& problems) {
  Section section(layer, problems);
  if (layer.form != Form::table) return;
  for (const std::string& name : section.texts("remove")) {
    problems.attempt(section.at("remove"), [&] { remove_named(base, name); });
  }
  take_entry(layer, "remove");
  std::optional<Setting> additions = take_entry(layer, "add");
  for (Setting& entry : layer.children) {
    Setting* below = find_entry(base, entry.key);
    if (below == nullptr) {
      put_entry(base, std::move(entry));
    } else if (below->form == Form::list && entry.form == Form::list) {
      join(*below, std::move(entry));
    } else {
      if (entry.key == "simulators") drop_keys_of_old_kinds(*below, entry);
      merge(*below, std::move(entry));
    }
  }
  if (additions) add_to_lists(base, std::move(*additions), problems);
}

std::optional<std::string> parameter_of(const Override& change, const Setting& root) {
  const std::vector<std::string> steps = split_path(change.name);
  const Setting* parameters = root.find("parameters");
  const bool plain = steps.size() == 1 || (steps.size() == 2 && steps.front() == "parameters");
  if (!plain || parameters == nullptr || parameters->find(steps.back()) == nullptr) return std::nullopt;
  return steps.back();
}

void apply_override(Setting& root, const Override& change, Problems& problems) {
  problems.attempt(change.value.key_at, [&] {
    std::vector<std::string> steps = split_path(change.name);
    if (steps.size() > max_value_depth || std::ranges::count(steps, "") != 0) {
      throw Error(in_quotes(change.name) + " is not a parameter's name or a dotted path");
    }
    const Setting* parameters = root.find("parameters");
    const bool is_parameter = parameters != nullptr && parameters->find(steps.front()) != nullptr;
    const bool is_list =
        change.value.form == Form::list && (steps.front() == "plugins" || steps.front() == "links");
    if (steps.size() == 1 ? is_parameter || !is_list : is_parameter && root.find(steps.front()) == nullptr) {
      steps.insert(steps.begin(), "parameters");
    }
    set_path(root, steps, change.value);
  });
}

}  // namespace simweft
