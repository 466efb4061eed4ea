#pragma once

#include <algorithm>
#include <string>

#include "simweft/core/json.hpp"
#include "simweft/core/settings.hpp"

namespace simweft::test {

/// `value` as if it stood on the first line of `file`.
inline Setting setting_of(const Value& value, const std::string& file, const std::string& key = {}) {
  Setting setting{.key = key, .at = {file, 1, 1}, .key_at = {file, 1, 1}};
  if (value.kind() == Kind::record) {
    setting.form = Setting::Form::table;
    for (const Field& field : value.fields())
      setting.children.push_back(setting_of(field.value, file, field.name));
    std::ranges::sort(setting.children, {}, &Setting::key);
  } else if (value.kind() == Kind::list) {
    setting.form = Setting::Form::list;
    for (const Value& item : value.items()) setting.children.push_back(setting_of(item, file));
  } else {
    setting.single = value;
  }
  return setting;
}

/// Settings written as JSON, for the parts that sit below the scenario reader.
inline Setting settings(const std::string& json, const std::string& file = "scenario.toml") {
  return setting_of(parse_json(json), file);
}

}  // namespace simweft::test
