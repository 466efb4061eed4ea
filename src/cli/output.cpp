#include "output.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "simweft/core/whole_file.hpp"

namespace simweft::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_replace(const std::string& path, const std::string& what) {
  throw InputError({{path}, "the output would replace " + what, "give -o another name"});
}

/// The hash of the file that the output would replace, if there is one. Inputs are known by their content,
/// since a run may have been made from another folder.
std::optional<std::string> replaced_hash(const std::optional<std::string>& path) {
  std::error_code ignored;
  if (!path || !fs::is_regular_file(*path, ignored) || fs::is_empty(*path, ignored)) return std::nullopt;
  std::string start(32, 0);
  std::ifstream file(*path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  if (start.starts_with("SQLite format 3")) refuse_to_replace(*path, "a database");
  if (start.starts_with("Simweft checkpoint ")) refuse_to_replace(*path, "a checkpoint");
  if (start.starts_with("Simweft journal ")) refuse_to_replace(*path, "a journal");
  if (path->ends_with(".toml")) refuse_to_replace(*path, "a scenario");
  return file.is_open() ? std::optional(hash_files({&*path, 1}).front().hash) : std::nullopt;
}

void spare_inputs(const std::string& path, const std::string& hash, const Provenance& source) {
  if (std::ranges::count(source.inputs, hash, &InputHash::hash) != 0)
    refuse_to_replace(path, "an input of the run");
}

void write_whole(const std::optional<std::string>& path, const Write& write) {
  if (!path) return write(std::cout);
  write_whole_file(*path, write);
}

}  // namespace

void write_output(const std::optional<std::string>& path, const Provenance& source, const Write& write) {
  if (const auto hash = replaced_hash(path)) spare_inputs(*path, *hash, source);
  write_whole(path, write);
}

void write_output(const std::optional<std::string>& path, const ResultsReader& source, const Write& write) {
  if (const auto hash = replaced_hash(path)) {
    for (const StoredRun& run : source.runs()) spare_inputs(*path, *hash, *run.info.provenance);
  }
  write_whole(path, write);
}

}  // namespace simweft::cli
