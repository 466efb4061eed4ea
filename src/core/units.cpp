#include "simweft/core/units.hpp"

#include <fmt/format.h>
#include <udunits2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "simweft/core/error.hpp"
#include "simweft/core/text.hpp"

namespace simweft {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

/// Dimensions that UDUNITS lacks. It takes an angle for a plain number, and so 1 Hz for 1 rad/s.
constexpr std::array extra_bases{
    "plane_angle", "decibel_gain", "decibel_milliwatt", "USD", "EUR", "GBP", "JPY", "KRW", "CNY"};

constexpr std::string_view degree = "(0.017453292519943295 plane_angle)";
constexpr std::string_view turn = "(6.283185307179586 plane_angle)";

/// Names that UDUNITS refuses, or reads as something that nobody means: `nmi` as a nano-mile, `mph` as a
/// milliphot.
constexpr auto aliases = std::to_array<Spelling>({
    {"nmi", "nautical_mile"},
    {"NM", "nautical_mile"},
    {"kn", "knot"},
    {"mph", "(mile/h)"},
    {"kph", "(km/h)"},
    {"kmh", "(km/h)"},
    {"cfs", "(ft3/s)"},
    {"B", "byte"},
    {"kB", "kilobyte"},
    {"MB", "megabyte"},
    {"GB", "gigabyte"},
    {"KB", "kilobyte"},
    {"TB", "terabyte"},
    {"KiB", "(1024 byte)"},
    {"MiB", "(1048576 byte)"},
    {"GiB", "(1073741824 byte)"},
    {"Wh", "(W.h)"},
    {"kWh", "(kW.h)"},
    {"MWh", "(MW.h)"},
    {"GWh", "(GW.h)"},
    {"Ah", "(A.h)"},
    {"mAh", "(mA.h)"},
    {"Nm", "(N.m)"},
    {"kNm", "(kN.m)"},
    {"mins", "min"},
    {"hrs", "h"},
    {"dB", "decibel_gain"},
    {"dBi", "decibel_gain"},
    {"dBm", "decibel_milliwatt"},
    {"dBW", "(decibel_milliwatt @ 30)"},
    {"rad", "plane_angle"},
    {"radian", "plane_angle"},
    {"radians", "plane_angle"},
    {"mrad", "(0.001 plane_angle)"},
    {"deg", degree},
    {"degree", degree},
    {"degrees", degree},
    {"°", degree},
    {"arcdeg", degree},
    {"arcmin", "(2.908882086657216e-4 plane_angle)"},
    {"arcsec", "(4.84813681109536e-6 plane_angle)"},
    {"rev", turn},
    {"turn", turn},
    {"rpm", "(6.283185307179586 plane_angle/min)"},
    {"person", "count"},
    {"persons", "count"},
    {"people", "count"},
    {"℃", "degC"},
    {"㎜", "mm"},
    {"㎝", "cm"},
    {"㎞", "km"},
    {"㎡", "(m2)"},
    {"㎢", "(km2)"},
    {"㎥", "(m3)"},
    {"㎏", "kg"},
});

constexpr auto dimension_names = std::to_array<Spelling>({
    {"m", "a length"},       {"m2", "an area"},
    {"m3", "a volume"},      {"s", "a time"},
    {"kg", "a mass"},        {"K", "a temperature"},
    {"m/s", "a speed"},      {"m/s2", "an acceleration"},
    {"m3/s", "a flow"},      {"kg/s", "a mass flow"},
    {"kg/m3", "a density"},  {"N", "a force"},
    {"Pa", "a pressure"},    {"J", "an energy"},
    {"W", "a power"},        {"A", "a current"},
    {"V", "a voltage"},      {"C", "an electric charge"},
    {"F", "a capacitance"},  {"1/s", "a frequency"},
    {"rad", "an angle"},     {"rad/s", "an angular speed"},
    {"dB", "a gain"},        {"dBm", "a level in decibels"},
    {"1", "a plain number"},
});

bool is_name_char(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// UDUNITS reads a number anywhere as a factor, which makes a product of the "h 30 min" in "1 h 30 min".
bool has_stray_number(std::string_view unit) {
  for (std::size_t i = 2; i < unit.size(); ++i) {
    if (is_digit(unit[i]) && unit[i - 1] == ' ' && is_name_char(unit[i - 2])) return true;
  }
  return unit.starts_with('-');
}

std::string without_aliases(std::string_view unit) {
  std::string text;
  while (!unit.empty()) {
    const auto length = std::max<std::size_t>(1, std::ranges::find_if_not(unit, is_name_char) - unit.begin());
    const std::string_view word = unit.substr(0, length);
    // Nobody measures in megametres.
    if (word == "Mm")
      throw Error("the unit Mm is ambiguous", "write mm for millimetres, or hm3 for a million m3");
    const auto* alias = std::ranges::find(aliases, word, &Spelling::first);
    text += alias == aliases.end() ? word : alias->second;
    unit.remove_prefix(length);
  }
  return text;
}

/// Rounds away the noise that UDUNITS's arithmetic leaves in the last digits of a short decimal.
std::optional<double> short_decimal(double number) {
  const std::string text = fmt::format("{:.11e}", number);
  double rounded = 0;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return std::abs(rounded - number) <= 1e-14 * std::abs(number) ? std::optional(rounded) : std::nullopt;
}

/// UDUNITS keeps global state and takes milliseconds to load, so one catalogue, behind a lock, serves the
/// process.
class Catalogue {
 public:
  template <class Work>
  static auto use(Work work) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    static Catalogue catalogue;
    return work(catalogue);
  }

  ut_unit* unit(std::string_view name) {
    if (const auto known = units_.find(name); known != units_.end()) return known->second.get();
    constexpr std::size_t longest = 200;
    // UDUNITS would stop at a NUL, and copy a line break to standard output.
    const bool has_break = name.find_first_of(std::string_view{"\0\n", 2}) != std::string_view::npos;
    Unit parsed(name.empty() || name.size() > longest || has_break || has_stray_number(name)
                    ? nullptr
                    : ut_parse(system_.get(), without_aliases(name).c_str(), UT_UTF8));
    if (!parsed) {
      throw Error("unknown unit " + in_quotes(name),
                  "units are written like m, km/h, m3/s, mm/d, kW, degC or %");
    }
    return units_.emplace(name, std::move(parsed)).first->second.get();
  }

  bool is_level_and_power(std::string_view level, std::string_view power) {
    return same_dimension(unit(level), unit("dBm")) && same_dimension(unit(power), unit("W"));
  }

  double convert(double number, std::string_view from, std::string_view to) {
    if (!conversions_.contains({unit(from), unit(to)})) {
      if (is_level_and_power(from, to)) {
        return conversion("mW", to)(std::pow(10, conversion(from, "dBm")(number) / 10));
      }
      if (is_level_and_power(to, from)) {
        if (!(number > 0)) throw Error("only a power above zero has a level in decibels");
        return conversion("dBm", to)(10 * std::log10(conversion(from, "mW")(number)));
      }
    }
    return conversion(from, to)(number);
  }

  UnitConversion conversion(std::string_view from, std::string_view to) {
    const auto key = std::pair(unit(from), unit(to));
    if (const auto known = conversions_.find(key); known != conversions_.end()) return known->second;
    if (!same_dimension(key.first, key.second)) {
      throw Error(fmt::format("{} is not {}", dimension(from), dimension(to)), mismatch_hint(from, to));
    }
    const std::unique_ptr<cv_converter, Release<cv_free>> converter(ut_get_converter(key.first, key.second));
    const auto apply = [&](double number) { return cv_convert_double(converter.get(), number); };
    constexpr double far = 0x1p40;
    const double offset = apply(0);
    const double factor = (apply(far) - offset) / far;
    if (!(std::abs(apply(1) - offset - factor) <= 1e-9 * std::abs(factor))) {
      throw Error(fmt::format("{} does not turn into {} by a factor", from, to), "use an `expression`");
    }
    UnitConversion result{factor, 1, short_decimal(offset).value_or(offset)};
    if (const auto divisor = short_decimal(1 / factor); divisor && (factor < 1 || !short_decimal(factor))) {
      result.multiplier = 1;
      result.divisor = *divisor;
    } else {
      result.multiplier = short_decimal(factor).value_or(factor);
    }
    return conversions_[key] = result;
  }

 private:
  template <auto free>
  struct Release {
    void operator()(auto* pointer) const { free(pointer); }
  };
  using Unit = std::unique_ptr<ut_unit, Release<ut_free>>;

  Catalogue() {
    ut_set_error_message_handler(ut_ignore);
    system_.reset(ut_read_xml(nullptr));
    if (!system_) throw Error("cannot read the UDUNITS-2 database", "install libudunits2-data");
    for (const char* name : extra_bases) {
      const Unit base(ut_new_base_unit(system_.get()));
      ut_map_name_to_unit(name, UT_ASCII, base.get());
    }
  }

  /// ut_are_convertible() alone also accepts reciprocals, such as s and Hz.
  static bool same_dimension(ut_unit* a, ut_unit* b) {
    const Unit ratio(ut_are_convertible(a, b) != 0 ? ut_divide(a, b) : nullptr);
    return ratio && ut_is_dimensionless(ratio.get()) != 0;
  }

  std::string mismatch_hint(std::string_view from, std::string_view to) {
    if (is_level_and_power(from, to)) return "no factor joins them: x dBm are 10^(x / 10 - 3) W";
    if (is_level_and_power(to, from)) return "no factor joins them: x W are 10 * log10(x) + 30 dBm";
    if ((from == "C" || from == "F") && same_dimension(unit(to), unit("K")))
      return fmt::format("a temperature's unit is written deg{}", from);
    const std::string lower = plain_name(from);
    bool fits = false;
    Problems().attempt({}, [&] { fits = same_dimension(unit(lower), unit(to)); });
    return fits ? fmt::format("letter case matters in a unit: did you mean `{}`?", lower) : "";
  }

  std::string dimension(std::string_view name) {
    for (const auto& [example, words] : dimension_names) {
      if (same_dimension(unit(name), unit(example))) return std::string(words);
    }
    return fmt::format("a quantity in {}", name);
  }

  std::unique_ptr<ut_system, Release<ut_free_system>> system_;
  std::map<std::string, Unit, std::less<>> units_;
  std::map<std::pair<ut_unit*, ut_unit*>, UnitConversion> conversions_;
};

}  // namespace

void check_unit(std::string_view unit) {
  Catalogue::use([&](Catalogue& catalogue) { return catalogue.unit(unit); });
}

UnitConversion unit_conversion(std::string_view from, std::string_view to) {
  return Catalogue::use([&](Catalogue& catalogue) { return catalogue.conversion(from, to); });
}

double convert_amount(double number, std::string_view from, std::string_view to) {
  return Catalogue::use([&](Catalogue& catalogue) { return catalogue.convert(number, from, to); });
}

std::string unit_times_seconds(std::string_view unit) { return fmt::format("({}).s", unit); }

Amount parse_amount(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest.starts_with('+') && !rest.starts_with("+-")) rest.remove_prefix(1);
  Amount amount;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount.number);
  rest = trimmed({end, rest.end()});
  // UDUNITS would take the "000 m" of "1 000 m" for a unit.
  const bool stray_digits = rest.find_first_of("0123456789.,+-") == 0 && !rest.starts_with("1/");
  if (error != std::errc{} || !std::isfinite(amount.number) || stray_digits) {
    throw Error(in_quotes(text) + " is not a number with a unit", R"(write it like "2.5 km" or "2e6 m3")");
  }
  amount.unit = rest.starts_with('/') ? "1" + std::string(rest) : std::string(rest);
  if (!amount.unit.empty()) check_unit(amount.unit);
  return amount;
}

}  // namespace simweft
