#include "layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "module.hpp"
#include "simweft/core/text.hpp"

namespace simweft::fom {
namespace {

using Compiled = std::shared_ptr<const Layout>;
using Length = Layout::Length;
using Content = Layout::Content;

constexpr std::size_t max_elements = INT32_MAX;
constexpr std::size_t max_least_bytes = std::size_t{16} << 20;
constexpr std::size_t max_weight = 1'000'000;

bool has_word(std::string_view text, std::string_view word) {
  return plain_name(text).find(word) != std::string::npos;
}

[[noreturn]] void refuse_encoding(const DataType& type) {
  throw Error(fmt::format("`{}` has the unknown encoding {}", type.name, in_quotes(type.encoding)));
}

/// The ends of "[first..last]"; both are the text itself if it is no range.
std::pair<std::string_view, std::string_view> range_of(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (!text.starts_with('[') || !text.ends_with(']') || dots == std::string_view::npos) return {text, text};
  return {trimmed(text.substr(1, dots - 1)), trimmed(text.substr(dots + 2, text.size() - dots - 3))};
}

std::pair<std::size_t, std::size_t> bounds_of(const DataType& type, std::string_view dimension) {
  if (dimension == "Dynamic") return {0, max_elements};
  const auto count = [&](std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end())
      throw Error(
          fmt::format("`{}` has the unreadable cardinality {}", type.name, in_quotes(type.cardinality)));
    return std::min(number, max_elements);
  };
  const auto [first, last] = range_of(dimension);
  return {count(first), count(last)};
}

/// RPR says in prose only which field gives the length of these arrays.
void tie_length(const DataType& record, const std::string& field, Layout& array) {
  struct Rule {
    std::string_view record;
    std::string_view array;
    std::string_view field;
    std::uint64_t (*length_for)(std::uint64_t);
  };
  static constexpr std::array rules{
      Rule{"SilentEntityStruct", "EntityAppearance", "NumberOfAppearanceRecords",
           [](std::uint64_t n) { return n; }},
      Rule{"SphericalHarmonicAntennaStruct", "Coefficients", "Order",
           [](std::uint64_t order) { return order > UINT16_MAX ? UINT32_MAX : (order + 1) * (order + 1); }}};
  for (const Rule& rule : rules) {
    const auto counter = std::ranges::find(record.parts, rule.field, &DataType::Part::name);
    if (rule.record != record.name || rule.array != field ||
        counter >= std::ranges::find(record.parts, field, &DataType::Part::name)) {
      continue;
    }
    array.length = Length::from_field;
    array.length_field = static_cast<std::size_t>(counter - record.parts.begin());
    array.length_for = rule.length_for;
    array.open_ended = false;
  }
}

class Compiler {
 public:
  explicit Compiler(const Fom& fom) : fom_(fom) {}

  Compiled compile(const std::string& name, const Type* native) {
    if (const auto known = done_.find(name); known != done_.end() && native == nullptr) return known->second;
    if (++depth_ > 2 * max_value_depth)
      throw Error(fmt::format("the data type `{}` holds itself, or nests too deep", name));
    const auto layout = std::make_shared<Layout>(build(find(name), native));
    --depth_;
    if (layout->base) layout->weight += layout->base->weight;
    for (const Layout::Part& part : layout->parts) layout->weight += part.layout ? part.layout->weight : 1;
    if (layout->weight > max_weight || layout->least_bytes > max_least_bytes)
      throw Error(fmt::format("the data type `{}` is past the limit of a million parts or 16 MiB", name));
    if (native == nullptr) done_[name] = layout;
    return layout;
  }

 private:
  const DataType& find(const std::string& name) const {
    const auto found = fom_.data_types.find(name);
    if (found != fom_.data_types.end()) return found->second;
    if (name.empty()) throw Error("the FOM gives no data type");
    throw Error(fmt::format("no module declares the data type `{}`", name),
                name.starts_with("HLA") ? "add HLAstandardMIM.xml to the modules" : "");
  }

  Layout build(const DataType& type, const Type* native) {
    switch (type.form) {
      case DataType::Form::basic:
        return basic(type);
      case DataType::Form::simple:
        return simple(type, native);
      case DataType::Form::enumerated:
        return enumerated(type, native);
      case DataType::Form::array:
        return array(type, split_list(type.cardinality), native);
      case DataType::Form::record:
        return record(type, native);
      default:
        return variant(type, native);
    }
  }

  /// A FOM describes a basic type in prose, so its name has to tell what it is.
  static Layout basic(const DataType& type) {
    const bool real = has_word(type.name, "float");
    if (!std::has_single_bit(type.bits) || type.bits < (real ? 32 : 8) || type.bits > 64)
      throw Error(fmt::format("`{}` has {} bits, which no known encoding has", type.name, type.bits));
    const bool is_signed = !has_word(type.name, "unsigned") && !has_word(type.name, "octet") &&
                           !has_word(type.name, "uint") && !has_word(type.encoding, "unsigned");
    return {.boundary = type.bits / 8,
            .least_bytes = type.bits / 8,
            .kind = real                            ? Kind::real
                    : !is_signed && type.bits == 64 ? Kind::unsigned_integer
                                                    : Kind::integer,
            .is_signed = is_signed,
            .little_endian = type.little_endian};
  }

  Layout simple(const DataType& type, const Type* native) {
    Layout layout = *compile(type.base, nullptr);
    if (native != nullptr) {
      layout.kind = native->kind;
    } else if (layout.form == Layout::Form::number) {
      layout.unit = known_unit(type.units);
    }
    return layout;
  }

  Layout enumerated(const DataType& type, const Type* native) {
    Layout layout = *compile(type.base, nullptr);
    if (layout.form != Layout::Form::number || layout.kind == Kind::real)
      throw Error(fmt::format("the enumeration `{}` is not represented by whole numbers", type.name));
    layout.form = Layout::Form::enumeration;
    const auto& all = type.enumerators;
    const bool truth = all.size() == 2 && (all[0].name == "HLAfalse" || all[0].name == "False") &&
                       (all[1].name == "HLAtrue" || all[1].name == "True");
    layout.kind = native != nullptr ? native->kind : truth ? Kind::boolean : Kind::enumeration;
    const std::uint64_t mask = UINT64_MAX >> (64 - 8 * layout.least_bytes);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool renamed = native != nullptr && i < native->members.size();
      const std::string& name = renamed ? native->members[i].name : all[i].name;
      const auto [entry, fresh] = layout.by_name.emplace(name, layout.codes.size());
      if (fresh) {
        layout.enumerators.push_back(Value::enumeration(name, std::ssize(layout.codes)));
        layout.codes.push_back(static_cast<std::uint64_t>(all[i].values.front()) & mask);
      }
      for (const std::int64_t value : all[i].values)
        layout.by_code.emplace(static_cast<std::uint64_t>(value) & mask, entry->second);
    }
    layout.weight = 1 + layout.codes.size();
    return layout;
  }

  Content content_of(const DataType& type, const Layout& element, const Type* native) const {
    if (native != nullptr) {
      if (native->is_any()) return Content::any;
      if (native->optional) return Content::optional;
      return native->kind == Kind::string  ? Content::exact_unicode
             : native->kind == Kind::bytes ? Content::bytes
                                           : Content::list;
    }
    if (element.form != Layout::Form::number) return Content::list;
    if (type.base == "HLAASCIIchar") return Content::ascii;
    if (type.base == "HLAunicodeChar") return Content::unicode;
    const bool octets = type.base == "HLAoctet" || find(type.base).base == "HLAoctet";
    return octets && element.unit.empty() ? Content::bytes : Content::list;
  }

  Compiled element_of(const DataType& type, std::span<const std::string_view> dimensions,
                      const Type* native) {
    if (dimensions.size() > 8)
      throw Error(fmt::format("`{}` has more dimensions than the limit of 8", type.name));
    if (dimensions.size() > 1) return std::make_shared<Layout>(array(type, dimensions.subspan(1), nullptr));
    if (native == nullptr || native->is_any()) return compile(type.base, nullptr);
    if (!native->optional)
      return compile(type.base, native->kind == Kind::list ? &native->members.front().type : nullptr);
    Type present = *native;
    present.optional = false;
    return compile(type.base, &present);
  }

  Layout array(const DataType& type, std::span<const std::string_view> dimensions, const Type* native) {
    if (type.encoding == "RPRpaddingTo32Array") return {.form = Layout::Form::padding, .part_boundary = 4};
    if (type.encoding == "RPRpaddingTo64Array") return {.form = Layout::Form::padding, .part_boundary = 8};
    static const std::map<std::string_view, Length> lengths{
        {"HLAfixedArray", Length::fixed},
        {"HLAvariableArray", Length::counted},
        {"RPRnullTerminatedArray", Length::null_terminated},
        {"RPRlengthlessArray", Length::rest}};
    if (!lengths.contains(type.encoding)) refuse_encoding(type);
    Layout layout{.form = Layout::Form::array,
                  .base = element_of(type, dimensions, native),
                  .length = lengths.at(type.encoding)};
    const Layout& element = *layout.base;
    layout.content = content_of(type, element, native);
    std::tie(layout.least, layout.most) = bounds_of(type, dimensions.front());
    if (layout.least > layout.most || (layout.length == Length::fixed && layout.least != layout.most))
      throw Error(fmt::format("the cardinality of `{}` does not fit an {}", type.name, type.encoding));
    if (layout.length == Length::null_terminated &&
        (layout.content == Content::list || element.least_bytes != 1))
      throw Error(fmt::format("`{}` is null-terminated, but its elements are no octets", type.name));
    if (element.open_ended || (layout.length == Length::rest && element.least_bytes == 0))
      throw Error(fmt::format("there is no telling where an element of `{}` ends", type.name));
    if (layout.least > max_least_bytes / std::max(element.least_bytes, element.weight))
      throw Error(fmt::format("the data type `{}` is past the limit of 16 MiB", type.name));
    const bool counted = layout.length == Length::counted;
    layout.boundary = std::max<std::size_t>(element.boundary, counted ? 4 : 1);
    layout.open_ended = layout.length == Length::rest;
    layout.least_bytes = counted                                    ? 4
                         : layout.length == Length::fixed           ? layout.least * element.least_bytes
                         : layout.length == Length::null_terminated ? 1
                                                                    : 0;
    // A blank value unfolds the least length.
    if (layout.content == Content::list && layout.least > 1)
      layout.weight += (layout.least - 1) * element.weight;
    return layout;
  }

  Layout record(const DataType& type, const Type* native) {
    if (type.encoding != "HLAfixedRecord") refuse_encoding(type);
    Layout layout{.form = Layout::Form::record};
    for (const DataType::Part& field : type.parts) {
      if (layout.open_ended) {
        throw Error(
            fmt::format("there is no telling where `{}.{}` ends", type.name, layout.parts.back().name));
      }
      const Member* member = native == nullptr ? nullptr : &native->members.at(layout.parts.size());
      Compiled compiled = compile(field.data_type, member == nullptr ? nullptr : &member->type);
      if (compiled->form == Layout::Form::array && compiled->open_ended) {
        const auto tied = std::make_shared<Layout>(*compiled);
        tie_length(type, field.name, *tied);
        compiled = tied;
      }
      layout.boundary = std::max(layout.boundary, compiled->boundary);
      layout.least_bytes += compiled->least_bytes;
      layout.open_ended = compiled->open_ended;
      layout.parts.push_back({member == nullptr ? field.name : member->name, std::move(compiled)});
    }
    return layout;
  }

  /// The alternative for each of the discriminant's enumerators, or null.
  static std::vector<const DataType::Part*> alternatives_of(const DataType& type,
                                                            const Layout& discriminant) {
    const auto position = [&](std::string_view name) {
      const auto found = discriminant.by_name.find(std::string(name));
      if (found == discriminant.by_name.end())
        throw Error(fmt::format("`{}` names {}, which is no enumerator of `{}`", type.name, in_quotes(name),
                                type.base));
      return found->second;
    };
    std::vector<const DataType::Part*> chosen(discriminant.codes.size());
    for (const DataType::Part& alternative : type.parts) {
      for (const std::string_view item : split_list(alternative.enumerators)) {
        if (item == "HLAother") {
          std::ranges::replace(chosen, nullptr, &alternative);
          continue;
        }
        const auto [first, last] = range_of(item);
        for (std::size_t i = position(first); i <= position(last); ++i) chosen[i] = &alternative;
      }
    }
    return chosen;
  }

  Layout variant(const DataType& type, const Type* native) {
    const bool extended =
        type.encoding == "RPRextendedVariantRecord" || type.encoding == "HLAextendableVariantRecord";
    if (!extended && type.encoding != "HLAvariantRecord") refuse_encoding(type);
    Layout layout{.form = Layout::Form::variant, .base = compile(type.base, nullptr), .extended = extended};
    if (layout.base->form != Layout::Form::enumeration)
      throw Error(fmt::format("the discriminant of `{}` is no enumeration", type.name));
    for (const DataType::Part* alternative : alternatives_of(type, *layout.base)) {
      const std::size_t i = layout.parts.size();
      const Member* member = native == nullptr ? nullptr : &native->members.at(i);
      Layout::Part part{member == nullptr ? layout.base->enumerators[i].text() : member->name};
      if (alternative != nullptr && !alternative->data_type.empty()) {
        part.layout = compile(alternative->data_type, member == nullptr ? nullptr : &member->type);
        layout.part_boundary = std::max(layout.part_boundary, part.layout->boundary);
        layout.open_ended |= part.layout->open_ended && !extended;
      }
      layout.by_name.emplace(part.name, i);
      layout.parts.push_back(std::move(part));
    }
    // Other modules may add alternatives to an extended one, so it allows for the widest.
    if (extended) layout.part_boundary = 8;
    layout.boundary = std::max(layout.base->boundary, layout.part_boundary);
    layout.least_bytes = layout.base->least_bytes;
    return layout;
  }

  const Fom& fom_;
  std::map<std::string, Compiled> done_;
  int depth_ = 0;
};

}  // namespace

Compiled compile(const Fom& fom, const std::string& data_type, const Type* native) {
  return Compiler(fom).compile(data_type, native);
}

}  // namespace simweft::fom
