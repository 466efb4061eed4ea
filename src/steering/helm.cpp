#include "simweft/steering/helm.hpp"

#include <utility>

#include "simweft/core/text.hpp"

namespace simweft {
namespace {

/// Only those who ask how the run is doing are content with its having ended.
Value answer_after_end(std::string_view command, const Value& last) {
  if (command == "status" || command == "wait") return last;
  const std::string why = "the run has ended: " + last.at("text").text();
  return Value::record({{"text", why}, {"error", why}});
}

}  // namespace

Value Helm::ask(std::string command) {
  command = std::string(trimmed(command));
  std::unique_lock lock(mutex_);
  if (!last_.is_none()) return answer_after_end(command, last_);
  if (command == "status" && status_) return status_();
  std::future<Value> answer = requests_.emplace_back(Request{std::move(command)}).answer.get_future();
  waiting_ = true;
  arrived_.notify_all();
  lock.unlock();
  return answer.get();
}

void Helm::open(std::function<Value()> status) {
  const std::lock_guard lock(mutex_);
  status_ = std::move(status);
}

void Helm::close(const Value& last) {
  const std::lock_guard lock(mutex_);
  if (last_.is_none()) last_ = last;
  status_ = nullptr;
  for (Request& request : std::exchange(requests_, {}))
    request.answer.set_value(answer_after_end(request.command, last_));
}

void Helm::await(std::chrono::nanoseconds patience) {
  std::unique_lock lock(mutex_);
  arrived_.wait_for(lock, patience, [&] { return !requests_.empty(); });
}

std::vector<Helm::Request> Helm::take() {
  const std::lock_guard lock(mutex_);
  waiting_ = false;
  return std::exchange(requests_, {});
}

}  // namespace simweft
