#include "simweft/tables/format.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "numbers.hpp"
#include "simweft/core/text.hpp"

namespace simweft {
namespace {

using namespace tables;

Missing read_missing(const Setting& setting, Problems& problems) {
  const std::vector<std::string>& rules = names_of<Fill>();
  const bool is_list = setting.form == Setting::Form::list;
  Missing missing;
  for (const Setting& item : is_list ? std::span(setting.children) : std::span(&setting, 1)) {
    if (item.single.is_number()) {
      missing.numbers.push_back(item.single.number());
      continue;
    }
    const auto word = read_setting(item, {Kind::string}, problems);
    if (!word) continue;
    const std::string& text = word->text();
    if (const auto rule = std::ranges::find(rules, text); rule != rules.end()) {
      if (missing.fill) problems.add(item.at, "`missing` has more than one rule");
      missing.fill = static_cast<Fill>(rule - rules.begin());
    } else if (const auto number = parse_number(text, '.')) {
      missing.numbers.push_back(*number);
    } else if (is_list) {
      missing.texts.emplace_back(trimmed(text));
    } else {
      problems.add(item.at, "`missing`: unknown rule " + in_quotes(text),
                   suggest(text, rules, "rules") + R"( (marks go in a list: ["skip", "NA"]))");
    }
  }
  return missing;
}

std::optional<char> read_separator(Section& section) {
  const auto text = section.text("separator");
  if (!text) return std::nullopt;
  if (*text == "tab") return '\t';
  if (text->size() == 1 && text->find_first_of("\"\r\n") == std::string::npos) return text->front();
  section.problems().add(section.at("separator"), fmt::format("{} cannot separate cells", in_quotes(*text)),
                         R"(give one character, such as ";", "\t" or " ")");
  return std::nullopt;
}

}  // namespace

TableFormat read_table_format(Section& section) {
  TableFormat format;
  format.encoding = section.text("encoding").value_or("");
  format.separator = read_separator(section);
  if (const auto mark = section.choice("decimal", {".", ","})) format.decimal = *mark == 0 ? '.' : ',';
  if (const auto order = section.choice("date_order", names_of<DateOrder>())) {
    format.date_order = static_cast<DateOrder>(*order);
  }
  format.header_row = section.integer("header_row", 1);
  if (const Setting* kept = section.get("not_missing")) {
    for (const Setting& item :
         kept->form == Setting::Form::list ? std::span(kept->children) : std::span(kept, 1)) {
      if (const auto number = read_setting(item, {Kind::real}, section.problems()))
        format.not_missing.push_back(number->number());
    }
  }
  const Setting* missing = section.get("missing");
  if (missing == nullptr) return format;
  if (missing->form != Setting::Form::table) {
    format.missing = read_missing(*missing, section.problems());
    return format;
  }
  for (const Setting& entry : missing->children) {
    format.missing_by_column.push_back({entry.key, entry.key_at, read_missing(entry, section.problems())});
  }
  return format;
}

}  // namespace simweft
