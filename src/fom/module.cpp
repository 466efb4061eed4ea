#include "module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <pugixml.hpp>

#include "simweft/core/text.hpp"

namespace simweft::fom {
namespace {

using pugi::xml_node;

constexpr int max_class_depth = 64;

std::string_view local_name(xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

template <class Visit>
void each_child(xml_node parent, std::string_view name, Visit visit) {
  for (const xml_node node : parent.children()) {
    if (local_name(node) == name) visit(node);
  }
}

xml_node child_of(xml_node parent, std::string_view name) {
  return parent.find_child([&](xml_node node) { return local_name(node) == name; });
}

/// The 2000 edition has XML attributes where the later ones have elements.
std::string text_of(xml_node node, const char* name) {
  const xml_node child = child_of(node, name);
  return std::string(trimmed(child ? child.text().get() : node.attribute(name).value()));
}

/// The tables say "NA" for nothing.
std::string text_or_none(xml_node node, const char* name) {
  std::string text = text_of(node, name);
  return text == "NA" ? std::string() : text;
}

Order order_of(xml_node node) {
  return text_of(node, "order") == "Receive" ? Order::receive : Order::timestamp;
}

class ModuleReader {
 public:
  explicit ModuleReader(const std::string& path) : module_{.path = path} {}

  Module read() {
    const xml_node root = load();
    module_.name = text_of(child_of(root, "modelIdentification"), "name");
    if (module_.name.empty()) module_.name = text_of(root, "name");
    read_classes(child_of(root, "objects"), "objectClass", {}, 0);
    read_classes(child_of(root, "interactions"), "interactionClass", {}, 0);
    for (const xml_node point : child_of(root, "synchronizations").children())
      module_.synchronizations.push_back(text_of(point, "label"));
    for (const xml_node table : child_of(root, "dataTypes").children()) {
      for (const xml_node entry : table.children()) read_data_type(entry);
    }
    return std::move(module_);
  }

 private:
  xml_node load() {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(module_.path, error);
    if (!error && size > max_module_bytes)
      refuse({module_.path}, "the FOM is larger than the limit of 64 MiB");
    std::string text(error ? 0 : size, '\0');
    if (error || !std::ifstream(module_.path, std::ios::binary).read(text.data(), std::ssize(text)))
      refuse({module_.path}, "cannot read the file");
    if (const std::string_view start = trimmed(text); start.starts_with('(') || start.starts_with(";")) {
      refuse({module_.path}, "this is a FOM of HLA 1.3", "export it as IEEE 1516-2010 XML from a FOM editor");
    }
    const pugi::xml_parse_result parsed = document_.load_buffer(text.data(), text.size());
    index_lines(text, parsed.encoding);
    if (!parsed) {
      const bool cut = text.find("objectModel") == text.rfind("objectModel") &&
                       text.find("objectModel") != std::string::npos;
      refuse(place(parsed.offset), fmt::format("this is not well-formed XML: {}", parsed.description()),
             cut ? "`objectModel` is never closed: the file may have been cut short" : "");
    }
    const xml_node root = document_.document_element();
    if (local_name(root) != "objectModel")
      refuse(place(root),
             fmt::format("this is no FOM: its root is {}, not `objectModel`", in_quotes(root.name())));
    return root;
  }

  /// The parser counts in UTF-8. Its places in other encodings are right but for what is not ASCII.
  void index_lines(std::string_view text, pugi::xml_encoding encoding) {
    const bool wide = encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
      line_starts_.push_back(static_cast<std::ptrdiff_t>(wide ? end / 2 : end) + 1);
  }

  Location place(std::ptrdiff_t offset) const {
    const auto next = std::ranges::upper_bound(line_starts_, std::max<std::ptrdiff_t>(offset, 0));
    return {module_.path, static_cast<std::uint32_t>(next - line_starts_.begin()),
            static_cast<std::uint32_t>(offset - next[-1] + 1)};
  }
  Location place(xml_node node) const { return place(node.offset_debug() - 1); }

  [[noreturn]] static void refuse(Location at, std::string message, std::string hint = {}) {
    throw InputError(Problem{std::move(at), std::move(message), std::move(hint)});
  }

  std::string name_of(xml_node node) const {
    std::string name = text_of(node, "name");
    if (name.empty()) refuse(place(node), fmt::format("this `{}` has no name", local_name(node)));
    return name;
  }

  std::int64_t whole_number(xml_node node, std::string_view text) const {
    text = trimmed(text);
    std::string_view digits = text;
    const bool negative = digits.starts_with('-');
    if (negative || digits.starts_with('+')) digits.remove_prefix(1);
    const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (hex) digits.remove_prefix(2);
    std::uint64_t size = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, hex ? 16 : 10);
    if (error != std::errc() || end != digits.end())
      refuse(place(node), fmt::format("expected a whole number, but got {}", in_quotes(text)));
    return static_cast<std::int64_t>(negative ? 0 - size : size);
  }

  void read_classes(xml_node parent, std::string_view element, const std::string& prefix, int depth) {
    const bool objects = element == "objectClass";
    each_child(parent, element, [&](xml_node node) {
      if (depth > max_class_depth) refuse(place(node), "classes nest deeper than the limit of 64");
      const std::string leaf = name_of(node);
      if (leaf.find('.') != std::string::npos) refuse(place(node), "a class's name cannot hold a dot");
      const std::string_view root = objects ? object_root : interaction_root;
      if (depth == 0 && leaf != root) refuse(place(node), fmt::format("the first class must be `{}`", root));
      Class declared{prefix + leaf, {}, order_of(node), text_of(node, "semantics"), place(node)};
      each_child(node, objects ? "attribute" : "parameter", [&](xml_node entry) {
        declared.attributes.push_back({.name = name_of(entry),
                                       .data_type = text_or_none(entry, "dataType"),
                                       .order = objects ? order_of(entry) : declared.order,
                                       .semantics = text_of(entry, "semantics"),
                                       .at = place(entry)});
      });
      const bool scaffolding = declared.attributes.empty() && text_of(node, "sharing").empty();
      module_.classes.push_back({std::move(declared), scaffolding});
      read_classes(node, element, prefix + leaf + ".", depth + 1);
    });
  }

  DataType::Enumerator read_enumerator(xml_node node) const {
    DataType::Enumerator enumerator{name_of(node)};
    const auto add = [&](std::string_view list) {
      for (const std::string_view item : split_list(list))
        enumerator.values.push_back(whole_number(node, item));
    };
    each_child(node, "value", [&](xml_node value) { add(value.text().get()); });
    if (enumerator.values.empty()) add(node.attribute("values").value());
    return enumerator;
  }

  void read_data_type(xml_node node) {
    using Form = DataType::Form;
    static const std::map<std::string_view, Form> forms{
        {"basicData", Form::basic},          {"simpleData", Form::simple},
        {"referenceDataType", Form::simple}, {"enumeratedData", Form::enumerated},
        {"arrayData", Form::array},          {"fixedRecordData", Form::record},
        {"variantRecordData", Form::variant}};
    const auto form = forms.find(local_name(node));
    if (form == forms.end()) return;
    const bool composite = form->second >= Form::array;
    DataType type{.name = name_of(node),
                  .form = form->second,
                  .base = text_of(node, composite ? "dataType" : "representation"),
                  .encoding = text_of(node, "encoding"),
                  .cardinality = text_of(node, "cardinality"),
                  .units = text_or_none(node, "units"),
                  .little_endian = text_of(node, "endian") == "Little",
                  .at = place(node)};
    if (type.form == Form::basic)
      type.bits = static_cast<unsigned>(whole_number(node, text_of(node, "size")));
    each_child(node, "enumerator",
               [&](xml_node entry) { type.enumerators.push_back(read_enumerator(entry)); });
    each_child(node, "field",
               [&](xml_node entry) { type.parts.push_back({name_of(entry), text_of(entry, "dataType")}); });
    each_child(node, "alternative", [&](xml_node entry) {
      type.parts.push_back(
          {text_or_none(entry, "name"), text_or_none(entry, "dataType"), text_of(entry, "enumerator")});
    });
    module_.data_types.push_back(std::move(type));
  }

  Module module_;
  pugi::xml_document document_;
  std::vector<std::ptrdiff_t> line_starts_{0};
};

}  // namespace

std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t comma = 0; comma != std::string_view::npos; list.remove_prefix(comma + 1)) {
    comma = list.find(',');
    items.push_back(trimmed(list.substr(0, comma)));
  }
  return items;
}

Module read_module(const std::string& path) { return ModuleReader(path).read(); }

}  // namespace simweft::fom
