#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace simweft::study {

void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto serve = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::size_t wanted =
      std::min<std::size_t>(count, threads != 0 ? threads : std::thread::hardware_concurrency());
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < wanted) helpers.push_back(std::async(std::launch::async, serve));
  serve();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace simweft::study
