#include "simweft/scenario/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "layers.hpp"
#include "parameters.hpp"
#include "simweft/bus/blueprint.hpp"
#include "simweft/core/encoding.hpp"
#include "toml.hpp"

namespace simweft {
namespace {

constexpr std::int64_t scenario_format = 1;
constexpr std::size_t most_scenario_bytes = 64 << 20;
constexpr std::size_t most_scenario_files = 1000;

std::string read_scenario_text(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError({{path}, "this is a folder", "name the scenario file in it, such as scenario.toml"});
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError({{path}, "cannot read the file: " + std::generic_category().message(errno)});
  std::string text;
  for (std::string block(1 << 16, 0); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
    text.append(block, 0, static_cast<std::size_t>(file.gcount()));
    if (text.starts_with("SQLite format 3")) {
      throw InputError(
          {{path}, "this is a database, not a scenario", "`report`, `export` and `diff` read results"});
    }
    if (text.size() > most_scenario_bytes) {
      throw InputError({{path},
                        fmt::format("a scenario may hold at most {} MiB", most_scenario_bytes >> 20),
                        "keep bulk data in tables"});
    }
  }
  return text;
}

std::string identity(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

void check_format(Section& section) {
  const std::int64_t format = section.integer("format", 1).value_or(scenario_format);
  if (format == scenario_format) return;
  throw InputError({section.at("format"),
                    fmt::format("this version reads `format` {}, not {}", scenario_format, format),
                    "the file needs a later version of Simweft"});
}

}  // namespace

Override make_override(std::string name, std::string_view text, const std::string& origin) {
  return {std::move(name), parse_toml_value(text, {origin})};
}

Override parse_override(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::size_t name_end = assignment.substr(0, equals).find_last_not_of(' ');
  if (equals == std::string_view::npos || name_end == std::string_view::npos) {
    throw InputError({{"--set"},
                      in_quotes(assignment) + " is not NAME=VALUE",
                      R"(quote a value that holds a space: --set capacity="2e6 m3")"});
  }
  const std::string name(assignment.substr(0, name_end + 1));
  std::string_view text = assignment.substr(equals + 1);
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return make_override(name, text, "--set " + name);
}

ScenarioFile::ScenarioFile(const std::string& path) : ScenarioFile(path, read_scenario_text(path)) {
  sources_.insert(sources_.begin(), path);
}

ScenarioFile::ScenarioFile(std::string path, std::string_view text) : path_(std::move(path)) {
  std::vector<std::string> chain;
  root_ = std::make_shared<const Setting>(load(path_, text, chain));
}

Setting ScenarioFile::load(const std::string& path, std::string_view text, std::vector<std::string>& chain) {
  Setting own = parse_toml(text, path);
  Problems problems;
  Section section(own, problems);
  check_format(section);
  Setting whole{.form = Setting::Form::table, .at = own.at};
  chain.push_back(identity(path));
  const std::optional<Setting> include = take_entry(own, "include");
  const auto names = !include                               ? std::span<const Setting>()
                     : include->form == Setting::Form::list ? std::span(include->children)
                                                            : std::span(&*include, 1);
  for (const Setting& name : names) {
    const auto found = InputFiles({}).find(name, problems);
    if (!found) continue;
    const std::string included = identity(*found);
    if (std::ranges::count(chain, included) != 0) {
      problems.add(name.at, fmt::format("{} includes itself, by way of this line", *found));
    } else if (sources_.size() >= most_scenario_files || chain.size() > max_value_depth) {
      throw InputError({name.at, fmt::format("a scenario may include at most {} files, {} deep",
                                             most_scenario_files, max_value_depth)});
    } else if (std::ranges::count(sources_, included) == 0) {
      sources_.push_back(included);
      problems.attempt(name.at,
                       [&] { lay_over(whole, load(*found, read_scenario_text(*found), chain), problems); });
    }
  }
  chain.pop_back();
  if (problems.empty()) lay_over(whole, std::move(own), problems);
  problems.throw_if_any();
  return whole;
}

std::uint64_t ScenarioFile::fingerprint() const {
  std::vector<Field> rest;
  for (const Setting& entry : root_->children) {
    if (entry.key == "parameters" || entry.key == "study" || entry.key == "solve" || entry.key == "run")
      continue;
    rest.push_back({entry.key, entry.value()});
  }
  const Setting* written = root_->find("run");
  Setting run = written != nullptr ? *written : Setting{.form = Setting::Form::table};
  for (const char* key : {"until", "seed"}) take_entry(run, key);
  std::string bytes;
  encode(bytes, Value::list({Value::record(std::move(rest)), run.value()}));
  return hash_bytes(bytes);
}

Setting ScenarioFile::resolve(std::span<const Override> overrides, Problems& problems) const {
  Setting root = *root_;
  const bool chosen = choose_variants(root, overrides, problems);
  // Without its variant the scenario lacks parts, and every other complaint could be false.
  if (!chosen) problems.throw_if_any();
  for (const Override& change : overrides) apply_override(root, change, problems);
  if (one_point_) take_entry(root, "study");
  replace_parameters(root, problems);
  return root;
}

ScenarioFile ScenarioFile::for_one_point() const {
  ScenarioFile file = *this;
  file.one_point_ = true;
  if (root_->find("study") == nullptr) return file;
  const auto root = std::make_shared<Setting>(*root_);
  file.root_ = root;
  Setting* study = find_entry(*root, "study");
  // The keys stay, since a variant may remove them.
  if (Setting* points = find_entry(*study, "points")) points->children.clear();
  if (Setting* factors = find_entry(*study, "factors")) {
    for (Setting& factor : factors->children) {
      if (factor.form == Setting::Form::list) factor.children.clear();
    }
  }
  return file;
}

}  // namespace simweft
