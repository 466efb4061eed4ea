#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/settings.hpp"
#include "simweft/devs/model.hpp"

namespace simweft::devs {

/// A coupled model that is put together from names at run time. Its own ports are those that its links
/// mention.
class Assembly {
 public:
  explicit Assembly(Problems& problems) : problems_(problems) {}

  /// `model` is absent for a part that had problems, whose links are then passed over.
  void add(const std::string& name, std::optional<Prototype> model);
  /// Reads `from` and `to`, each "part.port" or the name of one of its own ports.
  void link(Section& link);
  Prototype finish() &&;

 private:
  static constexpr std::size_t own = SIZE_MAX;

  /// A part and its port by their positions; or `own`, and a position among the own inputs or the own
  /// outputs.
  struct End {
    std::size_t part;
    std::uint32_t port;
  };
  struct Plan {
    detail::ModelType type;
    std::vector<std::pair<std::string, Prototype>> parts;
    std::vector<std::pair<End, End>> links;
  };

  struct OwnPorts {
    std::vector<detail::PortType> types;
    std::map<std::string, std::uint32_t> positions;
  };

  std::optional<End> find_port(const std::string& path, bool is_input);
  const detail::PortType& type_of(End end) const {
    return plan_.parts[end.part].second.type().ports[end.port];
  }
  static End own_port(OwnPorts& ports, const std::string& name, const detail::PortType& inner);
  static void build(detail::Block& block, const void* model, Builder& builder);

  Problems& problems_;
  Plan plan_;
  std::map<std::string, std::optional<std::size_t>, std::less<>> positions_;
  /// The positions of the inputs and outputs of each type among the parts.
  std::map<std::pair<const detail::ModelType*, bool>, std::map<std::string_view, std::uint32_t>> ports_;
  OwnPorts inputs_;
  OwnPorts outputs_;
};

}  // namespace simweft::devs
