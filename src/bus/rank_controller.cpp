#include "rank_controller.hpp"

#include <fmt/format.h>

#include "simweft/bus/letter.hpp"

namespace simweft::bus {

RankController::RankController(System& system, Ranks& ranks, Carrier* carrier)
    : system_(system),
      self_(ranks.self()),
      size_(ranks.size()),
      post_(ranks, system.monitor),
      lockstep_(system),
      horizons_(system.wiring),
      residents_(size_),
      earliest_(system.wiring.size(), never_tag) {
  for (StationId id = 0; id < system.wiring.size(); ++id) {
    const Participant& participant = system.wiring.participant(id);
    if (participant.rank >= size_) {
      throw Error(fmt::format("{} is placed on rank {} of {}", participant.name, participant.rank, size_));
    }
    homes_.push_back(participant.rank);
    residents_[participant.rank].push_back(id);
    if (!is_local(id)) lockstep_.leave_out(id);
  }
  for (const Route& route : system.wiring.routes()) {
    if (is_local(route.receiver) && !is_local(route.sender)) inward_.push_back(route);
  }
  if (carrier != nullptr) windows_.emplace(system, *carrier, homes_, self_);
}

/// Where a rank has left or died, there is no settling with the others.
template <class Work>
void RankController::unless_lost(Work work) {
  try {
    work();
  } catch (const Interrupted&) {
    if (windows_) windows_->abandon();
    system_.interrupted = true;
  } catch (const Error&) {
    if (windows_) windows_->abandon();
    system_.interrupted = false;
    system_.halt({system_.reached, 0, current_run_error({}, system_.reached)});
  }
}

void RankController::run() {
  unless_lost([&] { take_turns(); });
}

void RankController::finish() {
  unless_lost([&] { settle(); });
}

void RankController::take_turns() {
  if (!agree()) return;
  // What stops one rank goes out in its next letter. Only what all know may end the loop, or one would be
  // left waiting for the others.
  for (Tag floor = exchange(); !system_.halted && !system_.interrupted; floor = exchange()) {
    if (windows_) floor = std::min(floor, windows_->opening());
    const bool over = floor >= system_.end();
    if (windows_ && !over) {
      horizons_.compute(earliest_);
      windows_->open(horizons_);
    }
    system_.attempt([&] {
      if (system_.reach(floor)) advance(floor);
    });
    if (over) break;
  }
  settle();
}

/// Swaps a letter with each other rank, headed by whether the run has failed or was interrupted.
template <class Write, class Read>
void RankController::correspond(Write write, Read read, bool watchful) {
  post_.begin();
  for (unsigned rank = 0; rank < size_; ++rank) {
    if (rank == self_) continue;
    write_status(post_.letter(rank));
    write(rank, post_.letter(rank));
  }
  overdue_ = 0;
  post_.swap([&](unsigned rank) { wait_for(rank, watchful); });
  for (unsigned rank = 0; rank < size_; ++rank) {
    if (rank == self_) continue;
    std::string_view in = post_.letter(rank);
    read_status(in);
    read(rank, in);
  }
}

void RankController::write_status(std::string& out) const {
  const std::optional<Failure>& failure = system_.failure;
  letter::put_all(out, system_.interrupted, system_.halted, failure.has_value());
  if (failure) letter::put_all(out, failure->tag, failure->station, failure->error);
}

void RankController::read_status(std::string_view& in) {
  if (letter::take<bool>(in)) system_.interrupted = true;
  const bool halted = letter::take<bool>(in);
  if (!letter::take<bool>(in)) return;
  Failure failure{letter::take<Tag>(in), letter::take<StationId>(in), letter::take_error(in)};
  if (halted && !system_.halted) return system_.halt(std::move(failure));
  system_.fail(failure);
}

/// Names the simulator that the other rank is most likely busy with, and passes on what must end its wait.
/// The next poll finds the same cause again, so this rank's status need not change in the middle of a swap.
void RankController::wait_for(unsigned rank, bool watchful) {
  // When a rank dies, `mpirun` asks the others to stop and kills them a second later. The results have to say
  // so before then.
  if (!windows_ && system_.monitor.interrupted() && ++overdue_ > 300ms / Monitor::patience) {
    std::vector<std::string_view> names;
    for (const StationId id : residents_[rank]) names.emplace_back(*system_.names[id]);
    throw Error(fmt::format("rank {} ({}) has died or does not answer", rank, fmt::join(names, ", ")));
  }
  if (!watchful) return;
  const auto first =
      std::ranges::min_element(residents_[rank], {}, [&](StationId id) { return earliest_[id]; });
  try {
    system_.monitor.waiting(first == residents_[rank].end() ? std::string() : *system_.names[*first]);
  } catch (const RunError& death) {
    post_.raise_alarm(&death);
  } catch (const Interrupted&) {
    post_.raise_alarm(nullptr);
  }
}

/// Whether all ranks run the same system. If any two differ, each differs from one of them.
bool RankController::agree() {
  bool same = true;
  std::string mine;
  letter::put_all(mine, system_.wiring.fingerprint(), system_.after_until);
  for (const unsigned home : homes_) letter::put(mine, home);
  const auto compare = [&](unsigned rank, std::string_view theirs) {
    if (theirs == mine) return;
    same = false;
    const std::string cause = fmt::format("ranks {} and {} run different scenarios", self_, rank);
    system_.halt({{}, 0, {{}, {}, cause, "give every host the same files and arguments"}});
  };
  correspond([&](unsigned, std::string& out) { out += mine; }, compare, false);
  for (StationId id = 0; id < homes_.size(); ++id) {
    if (!is_local(id)) system_.stations[id].inbox() = {};
  }
  return same;
}

/// Returns the least tag at which a station of any rank is due.
Tag RankController::exchange() {
  // The inbox of another rank's station holds what is about to be sent there, so it counts here until then.
  if (windows_) windows_->dispatch(lockstep_.entries());
  Tag floor = never_tag;
  std::size_t senders = 0;
  for (StationId id = 0; id < homes_.size(); ++id) {
    const Station& station = system_.stations[id];
    const Tag input = std::min(station.inbox().first(), windows_ ? windows_->flying(id) : never_tag);
    floor = std::min(floor, is_local(id) ? station.due() : input);
    earliest_[id] = is_local(id) ? station.earliest_output() : input.after({});
    if (earliest_[id] != never_tag) ++senders;
  }
  const auto write = [&](unsigned rank, std::string& out) {
    letter::put_all(out, floor, senders);
    for (StationId id = 0; id < homes_.size(); ++id) {
      if (earliest_[id] != never_tag) letter::put_all(out, id, earliest_[id]);
    }
    if (windows_) windows_->write(rank, out);
    write_traffic(rank, out);
  };
  const auto read = [&](unsigned rank, std::string_view& in) {
    floor = std::min(floor, letter::take<Tag>(in));
    for (auto left = letter::take<std::size_t>(in); left > 0; --left) {
      Tag& earliest = earliest_.at(letter::take<StationId>(in));
      earliest = std::min(earliest, letter::take<Tag>(in));
    }
    if (windows_) windows_->read(rank, in);
    read_traffic(in);
  };
  correspond(write, read, true);
  if (self_ == 0) system_.ledger.hold(lockstep_.entries());
  return floor;
}

/// Takes away the deliveries for that rank, and for rank 0 the entries too.
void RankController::write_traffic(unsigned rank, std::string& out) {
  for (const StationId id : residents_[rank]) {
    for (Inbox& inbox = system_.stations[id].inbox(); inbox.size() > 0;) {
      inbox.pop([&](const Delivery& delivery) { letter::put_all(out, true, delivery); });
    }
  }
  letter::put(out, false);
  if (rank != 0) return;
  for (const Entry& entry : lockstep_.entries()) letter::put(out, entry);
  lockstep_.entries().clear();
}

void RankController::read_traffic(std::string_view& in) {
  while (letter::take<bool>(in)) system_.deliver(letter::take<Delivery>(in));
  while (!in.empty()) entries_.push_back(letter::take<Entry>(in));
  system_.ledger.hold(entries_);
}

/// The earliest tag at which an input could come from another rank.
Tag RankController::horizon() {
  horizons_.compute(earliest_);
  Tag horizon = never_tag;
  for (const Route& route : inward_) {
    horizon =
        std::min(horizon, arrival_tag(horizons_.earliest_output(route.sender), route.delay, route.step));
  }
  return horizon;
}

void RankController::advance(Tag floor) {
  using Clock = Stopwatch::Clock;
  constexpr std::size_t largest_batch = 4096;
  constexpr std::size_t largest_backlog = 16 * largest_batch;
  constexpr auto longest_turn = 20ms;
  for (; !batches_.empty() && batches_.front().first < floor; batches_.pop())
    backlog_ -= batches_.front().second;

  if (windows_) windows_->await(floor);
  const Clock::time_point begin = Clock::now();
  const Tag limit = windows_ ? windows_->end() : horizon();
  lockstep_.reschedule();
  const Clock::duration slice = 50us + 10 * (Clock::now() - begin);
  std::vector<Entry>& entries = lockstep_.entries();
  for (Clock::time_point look = begin + slice; entries.size() < largest_batch;) {
    const Tag tag = lockstep_.next();
    if (tag > limit || tag >= system_.end() || tag.microstep > system_.rules.max_microsteps) break;
    if (backlog_ > largest_backlog && tag > floor) break;
    if (tag == limit) {
      lockstep_.give_outputs();
      break;
    }
    lockstep_.step();
    // A turn that went on while another rank waits would keep that rank from its inputs.
    if (const Clock::time_point now = Clock::now(); now > look) {
      if (now - begin > longest_turn || (!windows_ && post_.awaited())) break;
      look = now + slice;
    }
  }
  if (entries.empty()) return;
  batches_.push({entries.back().tag, entries.size()});
  backlog_ += entries.size();
}

/// Gives all ranks the same status, and rank 0 a copy of what the others' stations have waiting and spent.
void RankController::settle() {
  const auto write = [&](unsigned rank, std::string& out) {
    if (rank != 0) return;
    for (const StationId id : residents_[self_]) {
      const Station& station = system_.stations[id];
      letter::put_all(out, station.busy(), station.inbox().size());
      for (const Delivery& delivery : station.inbox().contents()) letter::put(out, delivery);
    }
  };
  const auto read = [&](unsigned rank, std::string_view& in) {
    if (self_ != 0) return;
    for (const StationId id : residents_[rank]) {
      Station& station = system_.stations[id];
      station.set_busy(letter::take<Stopwatch::Clock::duration>(in));
      station.inbox() = {};
      for (auto left = letter::take<std::size_t>(in); left > 0; --left)
        station.inbox().push(letter::take<Delivery>(in));
    }
  };
  correspond(write, read, false);
}

}  // namespace simweft::bus
