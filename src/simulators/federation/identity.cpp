#include "identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/uuid/name_generator_sha1.hpp>
#include <charconv>

#include "simweft/core/convert.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft::foreign {
namespace {

constexpr std::size_t uuid_bytes = 16;
constexpr std::int64_t hour_ns = Duration(1h).ns();
/// A DIS timestamp divides the hour into this many units. Its lowest bit says whether it is absolute.
constexpr double units_an_hour = 0x1p31;

std::string translated(const std::map<std::string, std::string>& table, const std::string& key) {
  const auto found = table.find(key);
  return found == table.end() ? key : found->second;
}

std::optional<std::string> spelt_uuid(std::string text) {
  if (text.size() != 36 || std::erase(text, '-') != 4 ||
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    return std::nullopt;
  return conform(text, {Kind::bytes}).text();
}

}  // namespace

void Directory::add(const std::string& id, const std::string& instance) {
  instances_[id] = instance;
  by_instance_[instance] = id;
}

std::string Directory::instance_of(const std::string& id) const { return translated(instances_, id); }
std::string Directory::id_of_instance(const std::string& instance) const {
  return translated(by_instance_, instance);
}

std::string Directory::uuid_of(const std::string& id) {
  if (id.empty()) return std::string(uuid_bytes, '\0');
  if (const auto spelt = spelt_uuid(id)) return *spelt;
  const std::string name = "urn:simweft:" + id;
  const boost::uuids::uuid uuid =
      boost::uuids::name_generator_sha1(boost::uuids::ns::url())(name.data(), name.size());
  return by_uuid_.try_emplace(std::string(uuid.begin(), uuid.end()), id).first->first;
}

std::string Directory::id_of_uuid(const std::string& uuid) const {
  if (const auto found = by_uuid_.find(uuid); found != by_uuid_.end()) return found->second;
  if (uuid == std::string(uuid_bytes, '\0')) return {};
  std::string text = to_json(Value::bytes(uuid)).substr(1, 2 * uuid_bytes);
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
}

std::string timestamp_tag(Time time) {
  const auto units =
      static_cast<std::uint32_t>(static_cast<double>(time.ns() % hour_ns) / hour_ns * units_an_hour);
  return fmt::format("{:08X}", units << 1) + '\0';
}

std::optional<Duration> timestamp_of(std::string_view tag) {
  std::uint32_t stamp = 0;
  const std::string_view digits = tag.substr(0, 8);
  if (digits.size() < 8 || std::from_chars(digits.begin(), digits.end(), stamp, 16).ptr != digits.end())
    return std::nullopt;
  return Duration::rounded((stamp >> 1) / units_an_hour * hour_ns);
}

}  // namespace simweft::foreign
