#include "simweft/mpi/job.hpp"

#include <fmt/format.h>

#include <optional>

#include "simweft/bus/letter.hpp"

namespace simweft::mpi {
namespace {

enum class Thrown : std::uint8_t { error, run_error, input_error, interruption };

/// Ranks whose last letter is a farewell, with the reason for leaving.
class Party final : public Ranks {
 public:
  explicit Party(Ranks& ranks) : ranks_(ranks), farewells_(ranks.size()) {}

  unsigned size() const override { return ranks_.size(); }
  unsigned self() const override { return ranks_.self(); }
  void send(unsigned to, std::string text) override { ranks_.send(to, std::move(text += plain)); }
  void flush() override { ranks_.flush(); }

  bool receive(unsigned from, std::string& text) override {
    if (take(from, text)) return true;
    if (farewells_[from]) throw_letter(*farewells_[from]);
    return false;
  }

  /// Says farewell, and drops what the others send until they do so too.
  void leave(const std::string& reason) {
    for (unsigned rank = 0; rank < size(); ++rank) {
      if (rank != self()) ranks_.send(rank, reason + farewell);
    }
    std::string text;
    wait_until([&] {
      bool all_left = true;
      for (unsigned rank = 0; rank < size(); ++rank) {
        if (rank == self()) continue;
        take(rank, text);
        all_left = all_left && farewells_[rank];
      }
      return all_left;
    });
  }

 private:
  /// The last byte of what is sent.
  static constexpr char plain = 0;
  static constexpr char farewell = 1;

  bool take(unsigned from, std::string& text) {
    if (farewells_[from] || !ranks_.receive(from, text)) return false;
    const char mark = text.back();
    text.pop_back();
    if (mark == farewell) farewells_[from] = text;
    return mark == plain;
  }

  Ranks& ranks_;
  std::vector<std::optional<std::string>> farewells_;
};

std::string error_letter(const std::string& message, const std::string& hint = {}) {
  std::string text;
  letter::put_all(text, Thrown::error, message, hint);
  return text;
}

}  // namespace

std::string current_error_letter() {
  std::string text;
  try {
    throw;
  } catch (const Interrupted&) {
    letter::put(text, Thrown::interruption);
  } catch (const InputError& error) {
    letter::put(text, Thrown::input_error);
    for (const auto& [at, message, hint] : error.problems()) {
      letter::put_all(text, at.file, at.line, at.column, message, hint);
    }
  } catch (const RunError& error) {
    letter::put_all(text, Thrown::run_error, error);
  } catch (...) {
    const RunError error = current_run_error({}, {});
    return error_letter(error.cause(), error.hint());
  }
  return text;
}

void throw_letter(std::string_view text) {
  const auto thrown = letter::take<Thrown>(text);
  if (thrown == Thrown::interruption) throw Interrupted();
  if (thrown == Thrown::run_error) throw letter::take_error(text);
  if (thrown == Thrown::error) throw Error{letter::take<std::string>(text), letter::take<std::string>(text)};
  std::vector<Problem> problems;
  while (!text.empty()) {
    auto& [at, message, hint] = problems.emplace_back();
    letter::take_all(text, at.file, at.line, at.column, message, hint);
  }
  throw InputError(std::move(problems));
}

void run_job(Ranks& ranks, const std::function<void(Ranks&)>& work) {
  Party party(ranks);
  try {
    work(party);
  } catch (...) {
    party.leave(current_error_letter());
    if (ranks.self() == 0) throw;
    return;
  }
  party.leave(error_letter(fmt::format("rank {} ended before the others", ranks.self())));
}

void together(Ranks* ranks, const std::function<void()>& work) {
  if (ranks == nullptr) return work();
  std::string mine;
  try {
    work();
  } catch (...) {
    mine = current_error_letter();
  }
  Problems problems;
  for (const std::string& text : share(*ranks, mine)) {
    try {
      if (!text.empty()) throw_letter(text);
    } catch (const InputError& error) {
      for (const auto& [at, message, hint] : error.problems()) problems.add(at, message, hint);
    }
  }
  problems.throw_if_any();
}

}  // namespace simweft::mpi
