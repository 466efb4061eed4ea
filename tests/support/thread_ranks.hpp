#pragma once

#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "simweft/bus/ranks.hpp"
#include "simweft/core/fifo.hpp"

namespace simweft::test {

/// Calls `work` once for each of `size` ranks, at the same time. Threads stand for the processes.
inline void on_thread_ranks(unsigned size, const std::function<void(Ranks&)>& work) {
  struct Boxes {
    std::mutex mutex;
    std::vector<Fifo<std::string>> letters;
  };

  struct ThreadRank final : Ranks {
    ThreadRank(Boxes& boxes, unsigned count, unsigned rank) : boxes(boxes), count(count), rank(rank) {}

    unsigned size() const override { return count; }
    unsigned self() const override { return rank; }
    void send(unsigned to, std::string letter) override {
      const std::lock_guard lock(boxes.mutex);
      boxes.letters[rank * count + to].push(std::move(letter));
    }
    bool receive(unsigned from, std::string& letter) override {
      const std::lock_guard lock(boxes.mutex);
      Fifo<std::string>& box = boxes.letters[from * count + rank];
      if (box.empty()) return false;
      letter = box.front();
      box.pop();
      return true;
    }
    void flush() override {}

    Boxes& boxes;
    unsigned count;
    unsigned rank;
  };

  Boxes boxes;
  boxes.letters.resize(std::size_t{size} * size);
  std::vector<std::jthread> threads;
  threads.reserve(size);
  for (unsigned rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank ranks(boxes, size, rank);
      work(ranks);
    });
  }
}

}  // namespace simweft::test
