#include "simweft/simulators/child.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <mutex>

#include "process_group.hpp"
#include "simweft/simulators/temporary_folder.hpp"

namespace simweft {
namespace process {
namespace {

using Clock = std::chrono::steady_clock;

/// A longer line on standard error is passed on in pieces.
constexpr std::size_t longest_log_line = 65536;
/// Reads that empty a pipe of the largest size. A grandchild that goes on writing gets no more.
constexpr int reads_to_drain = 16;
/// A program that answers within this time is waited for awake, which halves the cost of a request.
constexpr std::chrono::microseconds quick_reply{100};
/// How long a program may seem unable to reply before that counts. Mostly it is just exiting.
constexpr std::chrono::seconds benefit_of_doubt{2};
/// When to remark that the first reply has not come.
constexpr std::chrono::seconds long_silence{10};

constexpr std::string_view flush_hint = "end each reply with a line break, and flush it";

Command with_surroundings(Command command, const std::string& scratch) {
  command.environment["SIMWEFT_SCRATCH"] = scratch;
  const bool separate = command.channel == Command::Channel::separate;
  command.environment["SIMWEFT_REQUESTS"] = separate ? "/dev/fd/3" : "/dev/fd/0";
  command.environment["SIMWEFT_REPLIES"] = separate ? "/dev/fd/4" : "/dev/fd/1";
  return command;
}

}  // namespace
}  // namespace process

using namespace process;

class Child::Impl {
 public:
  Impl(const Command& command, Monitor& monitor, std::string simulator)
      : monitor_(monitor),
        simulator_(std::move(simulator)),
        timeout_(command.timeout),
        separate_(command.channel == Command::Channel::separate),
        group_(with_surroundings(command, scratch_.path()), streams()),
        exit_signal_(static_cast<int>(::syscall(SYS_pidfd_open, group_.leader(), 0))) {
    guard_.cover(group_);
    for (Pipe* pipe : {&requests_, &replies_, &log_}) pipe->theirs.close();
    watch_.emplace(monitor, simulator_, [this] { check_while_idle(); });
  }

  ~Impl() {
    watch_.reset();
    group_.kill();
    guard_.dismiss();
    drain_log();
  }

  const std::string& scratch() const { return scratch_.path(); }

  std::string_view ask(std::string_view request) {
    const std::lock_guard lock(busy_);
    send(request);
    const Clock::time_point asked = Clock::now();
    if (!(quick_ && unsent_.empty() && await_awake(asked))) await(asked);
    quick_ = Clock::now() - asked < quick_reply;
    has_replied_ = true;
    taken_ = line_end_ + 1;
    return std::string_view(received_).substr(0, line_end_);
  }

  void stop(std::string_view request) {
    watch_.reset();
    replies_.ours.read_into(received_);
    send(request);
    const Clock::time_point deadline = Clock::now() + time_to_stop;
    bool heard = false;
    std::optional<Exit> exit;
    // The input stays open until the request is read, which tells an exit after it from one before.
    for (auto pause = 1ms; !exit && Clock::now() < deadline; pause = std::min(2 * pause, Monitor::patience)) {
      if (monitor_.interrupted()) throw Interrupted();
      exchange(pause);
      log_text_ += std::exchange(received_, {});
      exit = group_.exit();
      heard = heard || (unsent_.empty() && requests_.ours.unread() == 0);
      if (heard) requests_.ours.close();
    }
    if (!exit) {
      monitor_.log(simulator_,
                   fmt::format("killed, as it had not exited {} s after `stop`", time_to_stop.count()));
    } else if (!heard || !exit->clean) {
      throw death(*exit, heard ? " after `stop`" : " before `stop`");
    }
  }

 private:
  std::vector<int> streams() const {
    const int requests = requests_.theirs.number();
    const int replies = replies_.theirs.number();
    const int log = log_.theirs.number();
    if (separate_) return {no_stream, log, log, requests, replies};
    return {requests, replies, log};
  }

  void send(std::string_view request) {
    received_.erase(0, std::exchange(taken_, 0));
    line_end_ = 0;
    if (!received_.empty()) throw stray_line("after its reply");
    unsent_ = request;
    requests_.ours.write_from(unsent_);
  }

  Error stray_line(std::string_view when) const {
    const std::string_view line = std::string_view(received_).substr(0, received_.find('\n'));
    return Error(fmt::format("the program wrote {} {}", in_quotes(line), when),
                 "each request gets exactly one line; print anything else to standard error");
  }

  bool has_reply() {
    line_end_ = std::min(received_.find('\n', line_end_), received_.size());
    if (line_end_ > longest_reply) {
      throw Error(
          fmt::format("the reply {} is longer than {} MiB", in_quotes(received_), longest_reply >> 20),
          "pass bulk data in a file, and send its name");
    }
    if (line_end_ == received_.size()) return false;
    if (!unsent_.empty()) throw stray_line("before it had read the request");
    return true;
  }

  bool await_awake(Clock::time_point asked) {
    do {
      ::sched_yield();
      if (replies_.ours.read_into(received_) && has_reply()) {
        if (++quick_replies_ % 64 == 0) read_log();
        return true;
      }
    } while (Clock::now() - asked < quick_reply);
    return false;
  }

  void await(Clock::time_point asked) {
    Clock::time_point checked = asked;
    Clock::time_point able = asked;
    while (true) {
      const bool may_have_exited = exchange(Monitor::patience);
      if (has_reply()) return;
      const Clock::time_point now = Clock::now();
      if (!may_have_exited && now - checked < Monitor::patience) continue;
      if (const auto exit = group_.exit()) {
        // Its last line may be the reply, such as an error that says why it gave up.
        for (int i = 0; i < reads_to_drain; ++i) replies_.ours.read_into(received_);
        if (has_reply()) return;
        throw death(*exit, received_.empty() ? "" : " after writing " + in_quotes(received_));
      }
      monitor_.waiting(simulator_);
      check_silence(now - asked, checked - asked);
      const std::optional<Error> obstacle = obstacle_to_reply();
      if (!obstacle) able = now;
      if (now - able > benefit_of_doubt) throw Error(*obstacle);
      checked = now;
    }
  }

  /// Waits until a pipe is ready or the program exits, moves what can be moved, and returns whether it
  /// exited.
  bool exchange(std::chrono::milliseconds longest) {
    std::array<pollfd, 4> entries{{{replies_.ours.number(), POLLIN, 0},
                                   {log_.ours.number(), POLLIN, 0},
                                   {unsent_.empty() ? -1 : requests_.ours.number(), POLLOUT, 0},
                                   {exit_signal_.number(), POLLIN, 0}}};
    ::poll(entries.data(), entries.size(), static_cast<int>(longest.count()));
    if (entries[0].revents != 0) replies_.ours.read_into(received_);
    if (entries[1].revents != 0) read_log();
    if (entries[2].revents != 0) requests_.ours.write_from(unsent_);
    return entries[3].revents != 0;
  }

  void check_silence(Clock::duration silence, Clock::duration at_last_check) {
    if (timeout_ && silence > *timeout_) {
      throw Error("no reply within " + to_string(Duration(*timeout_)),
                  fmt::format("raise `timeout` if it needs longer; and {}", flush_hint));
    }
    if (!has_replied_ && at_last_check < long_silence && silence >= long_silence) {
      monitor_.log(simulator_, fmt::format("no reply yet; if it is not still starting: {}", flush_hint));
    }
  }

  /// Why a program that lives cannot reply, where that can be seen. One that is merely slow has no obstacle.
  std::optional<Error> obstacle_to_reply() const {
    if (!replies_.ours.is_open()) return Error("the program closed its output without a reply");
    if (!unsent_.empty() || requests_.ours.unread() > 0) {
      if (requests_.ours.has_reader()) return std::nullopt;
      return Error("the program closed its input");
    }
    if (!group_.only_reads(separate_ ? 3 : 0)) return std::nullopt;
    return Error("the program waits for another request, but " +
                     (received_.empty() ? "has not replied to this one"
                                        : "has not ended its reply " + in_quotes(received_)),
                 std::string(flush_hint));
  }

  void check_while_idle() {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (!lock) return;
    read_log();
    if (const auto exit = group_.exit()) throw death(*exit, "");
  }

  Error death(const Exit& exit, std::string_view when) {
    drain_log();
    std::string hint = last_log_line_.empty() ? "" : "its last message was " + in_quotes(last_log_line_);
    if (exit.clean && hint.empty()) hint = "it must answer requests until it gets `stop`";
    return Error(fmt::format("the program {}{}", exit.story, when), hint);
  }

  bool read_log() {
    const bool any = log_.ours.read_into(log_text_);
    std::string_view rest = log_text_;
    for (std::size_t end = 0; (end = rest.find('\n')) != rest.npos; rest.remove_prefix(end + 1)) {
      pass_on(rest.substr(0, end));
    }
    if (rest.size() >= longest_log_line) pass_on(std::exchange(rest, {}));
    log_text_.erase(0, log_text_.size() - rest.size());
    return any;
  }

  void drain_log() {
    for (int i = 0; i < reads_to_drain && read_log(); ++i) {
    }
    if (!log_text_.empty()) pass_on(std::exchange(log_text_, {}));
  }

  void pass_on(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.empty()) last_log_line_ = line;
    monitor_.log(simulator_, line);
  }

  Monitor& monitor_;
  const std::string simulator_;
  const std::optional<std::chrono::nanoseconds> timeout_;
  const bool separate_;

  TemporaryFolder scratch_;
  Guard guard_{scratch_.path()};
  Pipe requests_{Pipe::Way::to_child};
  Pipe replies_{Pipe::Way::from_child};
  Pipe log_{Pipe::Way::from_child};
  ProcessGroup group_;
  /// Ready once the program has exited. Where the kernel has no such thing, the regular checks see the exit.
  Descriptor exit_signal_;

  std::string_view unsent_;
  std::string received_;
  /// The first line break in `received_`, or how far it was searched for.
  std::size_t line_end_ = 0;
  /// The length of the reply that the caller still looks at.
  std::size_t taken_ = 0;
  bool has_replied_ = false;
  bool quick_ = false;
  unsigned quick_replies_ = 0;
  std::string log_text_;
  std::string last_log_line_;

  /// Keeps the watch, which runs on any thread, out while a request is under way.
  std::mutex busy_;
  std::optional<Monitor::Watch> watch_;
};

Child::Child(const Command& command, Monitor& monitor, const std::string& simulator)
    : impl_(std::make_unique<Impl>(command, monitor, simulator)) {}
Child::~Child() = default;

const std::string& Child::scratch() const { return impl_->scratch(); }
std::string_view Child::ask(std::string_view request) { return impl_->ask(request); }
void Child::stop(std::string_view request) { impl_->stop(request); }

}  // namespace simweft
