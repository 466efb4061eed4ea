#include "post.hpp"

#include <algorithm>

#include "simweft/bus/letter.hpp"

namespace simweft::bus {
namespace {

/// The first byte of what is sent.
enum class Mark : std::uint8_t { letter, death, interruption };

}  // namespace

Post::Post(Ranks& ranks, Monitor& monitor)
    : ranks_(ranks),
      letters_(ranks.size()),
      arrived_(ranks.size()),
      watch_(monitor, "another rank", [this] { sound_alarm(); }) {}

void Post::begin() {
  for (std::string& text : letters_) {
    text.clear();
    letter::put(text, Mark::letter);
  }
}

void Post::swap(const std::function<void(unsigned)>& idle) {
  for (unsigned rank = 0; rank < letters_.size(); ++rank) {
    if (rank != ranks_.self()) ranks_.send(rank, letters_[rank]);
  }
  for (unsigned rank = 0; rank < letters_.size(); ++rank) {
    if (rank == ranks_.self()) continue;
    while (arrived_[rank].empty()) {
      wait_until(
          [&] { return !arrived_[rank].empty() || collect(rank) || (ranks_.linger(rank), collect(rank)); },
          [&] { idle(rank); });
    }
    letters_[rank].swap(arrived_[rank].front());
    arrived_[rank].pop();
  }
  ranks_.flush();
}

/// Takes in one letter or alarm from that rank, and returns whether there was any.
bool Post::collect(unsigned rank) {
  std::string text;
  if (rank == ranks_.self() || !ranks_.receive(rank, text)) return false;
  if (static_cast<Mark>(text.front()) == Mark::letter) {
    arrived_[rank].push(std::move(text.erase(0, sizeof(Mark))));
  } else {
    alarm_ = std::move(text);
  }
  return true;
}

bool Post::awaited() {
  for (unsigned rank = 0; rank < letters_.size(); ++rank) collect(rank);
  return !std::ranges::all_of(arrived_, &Fifo<std::string>::empty);
}

void Post::raise_alarm(const RunError* death) {
  if (std::exchange(raised_, true)) return;
  std::string text;
  letter::put(text, death == nullptr ? Mark::interruption : Mark::death);
  if (death != nullptr) letter::put(text, *death);
  for (unsigned rank = 0; rank < letters_.size(); ++rank) {
    if (rank != ranks_.self()) ranks_.send(rank, text);
  }
}

void Post::sound_alarm() {
  awaited();
  if (alarm_.empty()) return;
  std::string_view text = alarm_;
  if (letter::take<Mark>(text) == Mark::interruption) throw Interrupted();
  throw letter::take_error(text);
}

}  // namespace simweft::bus
