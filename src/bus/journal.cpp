#include "simweft/bus/journal.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "simweft/bus/monitor.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft {
namespace {

// After the signature come the outputs' description and then pages, each with a hash of its own. A page is a
// time up to which the journal was complete before it, a tag, and the ports and values of that step.
constexpr std::string_view journal_signature = "Simweft journal 1\n";
constexpr std::uintmax_t max_journal_bytes = std::uintmax_t{4} << 30;

Value outputs_of(const Ports& ports) { return to_string(Type{Kind::record, {}, ports.outputs}); }

class JournalKeeper final : public LiveSimulator {
 public:
  JournalKeeper(std::unique_ptr<LiveSimulator> simulator, std::string path, Location at, RunSetup setup)
      : simulator_(std::move(simulator)),
        path_(std::move(path)),
        at_(std::move(at)),
        setup_(std::move(setup)) {}
  JournalKeeper(const JournalKeeper&) = delete;
  JournalKeeper& operator=(const JournalKeeper&) = delete;
  ~JournalKeeper() override {
    if (file_) Problems().attempt({}, [&] { write_page({}, {}); });
  }

  const Ports& ports() const override { return simulator_->ports(); }

  std::string prepare() override {
    simulator_->prepare();
    Problems problems;
    problems.attempt(at_, [&] { open(); });
    problems.throw_if_any();
    return std::filesystem::absolute(path_);
  }

  Tag start() override {
    const Tag first = simulator_->start();
    if (!file_) open();
    setup_.monitor.log(setup_.name, fmt::format("recording to {}", path_));
    return first;
  }

  void output(Tag tag, std::vector<Message>& outputs) override {
    const std::size_t first = outputs.size();
    simulator_->output(tag, outputs);
    if (outputs.size() > first) write_page(tag, std::span(outputs).subspan(first));
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    const Tag next = simulator_->transition(tag, inputs);
    if (next.time > tag.time) complete_ = tag.time;
    return next;
  }

  void finish() override {
    complete_ = setup_.until;
    write_page({}, {});
    file_.reset();
    simulator_->finish();
  }

  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value& /*state*/) override { throw Error("a live simulator has no state to take up"); }

 private:
  void open() {
    const std::filesystem::path wanted = path_;
    for (int number = 2;; ++number) {
      file_.reset(std::fopen(path_.c_str(), "wbxe"));
      if (file_) return write(std::string(journal_signature), outputs_of(ports()));
      if (errno != EEXIST) refuse();
      path_ = wanted.parent_path() /
              fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string());
    }
  }

  [[noreturn]] void refuse() const {
    throw Error(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
  }

  void write(std::string bytes, const Value& value) {
    encode(bytes, value);
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0)
      refuse();
  }

  void write_page(Tag tag, std::span<const Message> messages) {
    std::string page;
    for (const Value& value : {Value(complete_), Value(tag.time), Value(tag.microstep)}) encode(page, value);
    for (const Message& message : messages) {
      encode(page, message.port);
      encode(page, message.value);
    }
    const std::uint64_t hash = hash_bytes(page);
    write({}, Value::list({Value::bytes(std::move(page)), hash}));
  }

  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<LiveSimulator> simulator_;
  std::string path_;
  Location at_;
  RunSetup setup_;
  std::unique_ptr<std::FILE, Close> file_;
  Time complete_ = Journal().end;
};

void read_page(const Value& sealed, Journal& journal) {
  if (sealed.items().size() != 2 || sealed.items()[1] != Value(hash_bytes(sealed.items()[0].text())))
    throw Error("the journal is damaged");
  std::string_view page = sealed.items()[0].text();
  journal.end = decode(page).duration();
  const Tag tag{decode(page).duration(), decode(page).unsigned_integer()};
  while (!page.empty()) {
    const std::uint64_t port = decode(page).unsigned_integer();
    if (port >= journal.ports.outputs.size()) throw Error("the journal is damaged");
    journal.entries.push_back(
        {tag, {static_cast<std::uint32_t>(port), conform(decode(page), journal.ports.outputs[port].type)}});
  }
}

class Replay final : public Simulator {
 public:
  explicit Replay(const Journal& journal) : journal_(journal) {}

  const Ports& ports() const override { return journal_.ports; }
  Tag start() override { return next_after({Duration::from_ns(-1)}); }

  void output(Tag tag, std::vector<Message>& outputs) override {
    for (std::size_t i = next_; is_due(i, tag); ++i) outputs.push_back(journal_.entries[i].message);
  }

  Tag transition(Tag tag, std::span<const Message> /*inputs*/) override {
    while (is_due(next_, tag)) ++next_;
    return next_after(tag);
  }

  std::optional<Value> save() override {
    return Value::record({{"next", next_}, {"time", wake_.time}, {"microstep", wake_.microstep}});
  }

  Tag restore(const Value& state) override {
    next_ = state.at("next").unsigned_integer();
    return wake_ = {state.at("time").duration(), state.at("microstep").unsigned_integer()};
  }

 private:
  bool is_due(std::size_t entry, Tag tag) const {
    return entry < journal_.entries.size() && journal_.entries[entry].tag <= tag;
  }

  /// A later microstep can only be reached through those before it.
  Tag next_after(Tag now) {
    if (next_ >= journal_.entries.size()) return wake_ = never_tag;
    const Time time = journal_.entries[next_].tag.time;
    return wake_ = time == now.time ? now.after({}) : Tag{time};
  }

  const Journal& journal_;
  std::size_t next_ = 0;
  Tag wake_;
};

}  // namespace

std::unique_ptr<LiveSimulator> keep_journal(std::unique_ptr<LiveSimulator> simulator, std::string path,
                                            const Location& at, const RunSetup& setup) {
  return std::make_unique<JournalKeeper>(std::move(simulator), std::move(path), at, setup);
}

Journal read_journal(const std::string& path, const Ports& ports) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > max_journal_bytes) throw Error("the journal is larger than the limit of 4 GiB");
  std::string content(error ? 0 : size, '\0');
  if (error || !std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content)))
    throw Error("cannot read " + in_quotes(path));
  if (!content.starts_with(journal_signature))
    throw Error(in_quotes(path) + " is no journal of this version of Simweft");
  std::string_view bytes = std::string_view(content).substr(journal_signature.size());
  if (decode(bytes) != outputs_of(ports))
    throw Error("the journal is of a simulator with other outputs",
                "replay it with the scenario that recorded it");
  Journal journal{ports};
  // A killed run may leave half a page.
  for (Value page; !bytes.empty() && Problems().attempt({}, [&] { page = decode(bytes); });)
    read_page(page, journal);
  return journal;
}

std::unique_ptr<Simulator> replay(const Journal& journal) { return std::make_unique<Replay>(journal); }

}  // namespace simweft
