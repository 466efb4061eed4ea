#pragma once

#include <string>
#include <vector>

#include "simweft/fom/model.hpp"
#include "support/paths.hpp"

namespace simweft::test {

/// A module of the 2010 edition around some tables.
inline std::string module_of(const std::string& tables) {
  return "<objectModel xmlns=\"http://standards.ieee.org/IEEE1516-2010\">\n" + tables + "\n</objectModel>\n";
}

inline fom::Fom read_texts(const std::vector<std::string>& texts) {
  const Scratch scratch;
  std::vector<std::string> paths;
  paths.reserve(texts.size());
  for (const std::string& text : texts)
    paths.push_back(scratch.write(std::to_string(paths.size()) + ".xml", text));
  return fom::read_modules(paths);
}

/// The standard MIM, RPR both whole and in modules, and NETN; empty where they are not at hand.
inline std::vector<std::string> published_modules() {
  std::vector<std::string> paths;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_data() / "fom", absent)) {
    if (entry.path().extension() == ".xml") paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace simweft::test
