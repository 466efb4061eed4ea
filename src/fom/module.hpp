#pragma once

#include <string>
#include <vector>

#include "simweft/fom/model.hpp"

namespace simweft::fom {

/// What one file declares, as it is written.
struct Module {
  struct Entry {
    Class declared;
    /// A class that is only named, to hang subclasses on, belongs to another module.
    bool scaffolding = false;
  };

  std::string path;
  std::string name;
  /// Each before its subclasses.
  std::vector<Entry> classes;
  std::vector<DataType> data_types;
  std::vector<std::string> synchronizations;
};

/// Throws an InputError if the file is no FOM, or at the first thing in it that cannot be read.
Module read_module(const std::string& path);

/// What stands between the commas, trimmed. There is at least one item.
std::vector<std::string_view> split_list(std::string_view list);

}  // namespace simweft::fom
