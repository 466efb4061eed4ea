#include "amounts.hpp"

#include <fmt/format.h>

#include <cmath>

namespace simweft::study {

void check_measure_name(const std::string& name, const Setting& scenario) {
  const std::string measure = name.substr(0, name.find('['));
  const Setting* table = scenario.find("measures");
  if (table != nullptr && table->find(measure) != nullptr) return;
  std::vector<std::string> known;
  for (const Setting& entry : table != nullptr ? std::span(table->children) : std::span<const Setting>()) {
    known.push_back(entry.key);
  }
  throw Error(fmt::format("there is no measure {}", in_quotes(measure)), suggest(measure, known, "measures"));
}

Amount amount_of(const Setting& setting) {
  const Value& value = setting.single;
  if (value.kind() == Kind::string) return parse_amount(value.text());
  if (value.is_number() && value.kind() != Kind::boolean && std::isfinite(value.number()))
    return {value.number()};
  throw Error(fmt::format("`{}` must be a number, with or without a unit", setting.key));
}

double in_unit(const Amount& amount, const std::string& unit) {
  if (amount.unit.empty()) return amount.number;
  if (unit.empty() && amount.unit != "%") {
    throw Error(fmt::format("the measure has no unit, so it cannot be compared with {}", amount.unit),
                "leave the unit out, or give the measure a `unit`");
  }
  return unit_conversion(amount.unit, unit.empty() ? "1" : unit)(amount.number);
}

}  // namespace simweft::study
