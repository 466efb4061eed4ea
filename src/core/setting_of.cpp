#include "simweft/core/setting_of.hpp"

#include <algorithm>

namespace simweft {

Setting setting_of(const Value& value, const Location& at, const std::string& key) {
  Setting setting{.key = key, .at = at, .key_at = at};
  if (value.kind() == Kind::record) {
    setting.form = Setting::Form::table;
    for (const Field& field : value.fields())
      setting.children.push_back(setting_of(field.value, at, field.name));
    std::ranges::sort(setting.children, {}, &Setting::key);
  } else if (value.kind() == Kind::list) {
    setting.form = Setting::Form::list;
    for (const Value& item : value.items()) setting.children.push_back(setting_of(item, at));
  } else {
    setting.single = value;
  }
  return setting;
}

}  // namespace simweft
