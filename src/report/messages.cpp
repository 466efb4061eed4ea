#include "collector.hpp"
#include "simweft/core/json.hpp"

namespace simweft::report {
namespace {

constexpr std::size_t most_listed_ports = 200;
constexpr std::size_t first_messages = 20;
constexpr std::size_t longest_message = 400;

/// Of a single run: how many messages each port has, and the first few.
class MessageCollector final : public Collector {
 public:
  explicit MessageCollector(const Source& source) : source_(source), ports_(source.ports.size()) {}

  bool begin_run(std::size_t /*point*/, const StoredRun& /*run*/) override {
    return !source_.subject.analysis;
  }

  void take(const Row& row) override {
    Listing& port = ports_[row.port];
    if (port.count++ == 0) port.listed = listed_++ < most_listed_ports;
    if (!port.listed || port.count > first_messages) return;
    port.first.push_back(Value::list({row.time, abridged_json(row.value, longest_message)}));
  }

  Field result() override {
    std::vector<Value> listings;
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < ports_.size(); ++i) {
      total += ports_[i].count;
      if (!ports_[i].listed) continue;
      listings.push_back(Value::record({{"port", source_.ports[i].path()},
                                        {"count", ports_[i].count},
                                        {"first", Value::list(ports_[i].first)}}));
    }
    return {"messages",
            Value::record(
                {{"total", total}, {"ports", listed_}, {"listings", Value::list(std::move(listings))}})};
  }

 private:
  struct Listing {
    std::uint64_t count = 0;
    bool listed = false;
    std::vector<Value> first;
  };

  const Source& source_;
  std::vector<Listing> ports_;
  std::size_t listed_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collect_messages(const Source& source) {
  return std::make_unique<MessageCollector>(source);
}

}  // namespace simweft::report
