#include "simweft/bus/journal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "simweft/bus/monitor.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft {
namespace {

// After the signature come the outputs' description and then pages, each with a hash of its own. A page is a
// time up to which the journal was complete before it, a tag, and the ports and values of that step.
constexpr std::string_view journal_signature = "Simweft journal 1\n";
constexpr std::size_t max_page_bytes = std::size_t{256} << 20;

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

  void check(Problems& problems) override {
    simulator_->check(problems);
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / ".";
    problems.attempt(at_, [&] {
      if (::access(folder.c_str(), W_OK) != 0) refuse();
    });
  }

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
    if (page.size() > max_page_bytes) {
      throw Error("the messages of one step are more than a journal's limit of 256 MiB",
                  "set `record = false`");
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

struct JournalPage {
  Time complete;
  Tag tag;
  std::vector<Message> messages;
};

/// Reads a journal piece by piece, so that one of any length takes little memory.
class JournalReader {
 public:
  JournalReader(const std::string& path, std::uint64_t offset)
      : file_(path, std::ios::binary), offset_(offset) {
    if (!file_.seekg(static_cast<std::streamoff>(offset))) throw Error("cannot read " + in_quotes(path));
  }

  std::uint64_t offset() const { return offset_; }

  /// Gives nothing at the end, where a killed run may have left half a value.
  std::optional<Value> next() {
    for (Value value;;) {
      std::string_view bytes = std::string_view(buffer_).substr(used_);
      const std::size_t left = bytes.size();
      if (left > 0 && Problems().attempt({}, [&] { value = decode(bytes); })) {
        used_ += left - bytes.size();
        offset_ += left - bytes.size();
        return value;
      }
      if (!read_more()) return std::nullopt;
    }
  }

  std::optional<JournalPage> next_page(const Ports& ports) {
    const std::optional<Value> sealed = next();
    // A machine that fails may leave zeros in place of the last pages.
    if (!sealed || sealed->is_none()) return std::nullopt;
    if (sealed->items().size() != 2 || sealed->items()[1] != Value(hash_bytes(sealed->items()[0].text())))
      throw Error("the journal is damaged");
    std::string_view bytes = sealed->items()[0].text();
    JournalPage page{decode(bytes).duration(), {decode(bytes).duration(), decode(bytes).unsigned_integer()}};
    while (!bytes.empty()) {
      const std::uint64_t port = decode(bytes).unsigned_integer();
      if (port >= ports.outputs.size()) throw Error("the journal is damaged");
      page.messages.push_back(
          {static_cast<std::uint32_t>(port), conform(decode(bytes), ports.outputs[port].type)});
    }
    return page;
  }

 private:
  bool read_more() {
    constexpr std::size_t piece = 1 << 16;
    buffer_.erase(0, std::exchange(used_, 0));
    const std::size_t kept = buffer_.size();
    if (file_.peek() == EOF) return false;
    if (kept >= max_page_bytes + piece)
      throw Error("the journal is damaged, or a step is past the limit of 256 MiB");
    buffer_.resize(std::min(2 * kept, max_page_bytes) + piece);
    file_.read(&buffer_[kept], static_cast<std::streamsize>(buffer_.size() - kept));
    buffer_.resize(kept + static_cast<std::size_t>(file_.gcount()));
    return true;
  }

  std::ifstream file_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::uint64_t offset_;
};

class Replay final : public Simulator {
 public:
  explicit Replay(const Journal& journal) : journal_(journal) {}

  const Ports& ports() const override { return journal_.ports; }

  Tag start() override {
    go_to(journal_.first);
    return next_after({Duration::from_ns(-1)});
  }

  void output(Tag tag, std::vector<Message>& outputs) override {
    for (; page_ && page_->tag <= tag; turn())
      std::ranges::move(page_->messages, std::back_inserter(outputs));
  }

  Tag transition(Tag tag, std::span<const Message> /*inputs*/) override { return next_after(tag); }

  std::optional<Value> save() override {
    return Value::record({{"offset", offset_}, {"time", wake_.time}, {"microstep", wake_.microstep}});
  }

  Tag restore(const Value& state) override {
    go_to(state.at("offset").unsigned_integer());
    return wake_ = {state.at("time").duration(), state.at("microstep").unsigned_integer()};
  }

 private:
  void go_to(std::uint64_t offset) {
    reader_.emplace(journal_.path, offset);
    turn();
  }

  /// Takes up the next page that has messages.
  void turn() {
    for (page_.reset(); (offset_ = reader_->offset()) < journal_.last; page_.reset()) {
      page_ = reader_->next_page(journal_.ports);
      if (!page_) throw Error("the journal has changed since it was checked");
      if (!page_->messages.empty()) return;
    }
  }

  /// A later microstep can only be reached through those before it.
  Tag next_after(Tag now) {
    if (!page_) return wake_ = never_tag;
    return wake_ = page_->tag.time == now.time ? now.after({}) : Tag{page_->tag.time};
  }

  const Journal& journal_;
  std::optional<JournalReader> reader_;
  /// The page that is due next, and where it begins.
  std::optional<JournalPage> page_;
  std::uint64_t offset_ = 0;
  Tag wake_;
};

}  // namespace

std::unique_ptr<LiveSimulator> keep_journal(std::unique_ptr<LiveSimulator> simulator, std::string path,
                                            const Location& at, const RunSetup& setup) {
  return std::make_unique<JournalKeeper>(std::move(simulator), std::move(path), at, setup);
}

Journal read_journal(const std::string& path, const Ports& ports) {
  std::string signature(journal_signature.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + in_quotes(path));
  if (!file.read(signature.data(), std::ssize(signature)) || signature != journal_signature)
    throw Error(in_quotes(path) + " is no journal of this version of Simweft");
  JournalReader reader(path, signature.size());
  if (reader.next() != outputs_of(ports))
    throw Error("the journal is of a simulator with other outputs",
                "replay it with the scenario that recorded it");
  Journal journal{std::filesystem::absolute(path), ports, reader.offset(), reader.offset()};
  while (const std::optional<JournalPage> page = reader.next_page(ports)) {
    journal.end = page->complete;
    journal.last = reader.offset();
  }
  return journal;
}

std::unique_ptr<Simulator> replay(const Journal& journal) { return std::make_unique<Replay>(journal); }

}  // namespace simweft
