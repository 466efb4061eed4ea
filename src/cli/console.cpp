#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <iostream>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft::cli {
namespace {

using Clock = std::chrono::steady_clock;

// A signal handler can reach nothing but globals.
std::atomic<bool> stop_requested = false;
std::atomic<Clock::time_point> stop_requested_at{};

void on_signal(int /*number*/) {
  // Tools such as `timeout` send one signal twice in a row, which is still one request.
  if (!stop_requested) {
    stop_requested_at = Clock::now();
    stop_requested = true;
  } else if (Clock::now() - stop_requested_at.load() > 1s) {
    ::_exit(interrupted);
  }
}

bool on_terminal() { return ::isatty(STDERR_FILENO) != 0; }

constexpr std::string_view erase_line = "\r\x1b[K";

void write_error(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void show_progress(const std::string& text) {
  if (!on_terminal()) return print_error(text);
  // With wrapping off, a line that is too long is cut and can still be erased.
  write_error(fmt::format("{}\x1b[?7l{}\x1b[?7h", erase_line, text));
}

std::size_t columns_of(const std::string& text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

const std::atomic<bool>* catch_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // Under `nohup` the run is meant to outlive its terminal.
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  return &stop_requested;
}

Exit exit_for(Status status) {
  return status == Status::finished ? finished : status == Status::failed ? failed : interrupted;
}

Exit exit_for(const std::exception& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return bad_input;
  return dynamic_cast<const Interrupted*>(&error) != nullptr ? interrupted : failed;
}

void print_error(std::string_view text) {
  write_error(fmt::format("{}{}\n", on_terminal() ? erase_line : "", text));
}

void print_log(std::string_view simulator, std::string_view line) {
  print_error(fmt::format("{}: {}", simulator, line));
}

void flush_output() {
  if (!std::cout.flush() || std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

std::string readable(const Value& value) {
  if (value.kind() == Kind::string) return value.text();
  if (value.kind() != Kind::real) return to_json(value);
  const double size = std::abs(value.number());
  return size >= 1e5 && size < 1e12 ? fmt::format("{:.0f}", value.number())
                                    : fmt::format("{:.6g}", value.number());
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i] + std::string(widths[i] - columns_of(row[i]) + 2, ' ');
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

ProgressLine::ProgressLine(std::function<std::string(double)> describe)
    : thread_([describe = std::move(describe)](const std::stop_token& stop) {
        const auto start = Clock::now();
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any alarm;
        bool shown = false;
        // A terminal has one line redrawn; a log gets new lines, ever more seldom.
        for (Clock::duration pause = 1s;
             !alarm.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
             pause = on_terminal() ? 250ms : std::min<Clock::duration>(pause * 2, 30s)) {
          show_progress(describe(std::chrono::duration<double>(Clock::now() - start).count()));
          shown = true;
        }
        if (shown && on_terminal()) write_error(std::string(erase_line));
      }) {}

std::string time_left(double share, double seconds) {
  if (share < 1e-4 || share >= 1) return {};
  const double left = seconds * (1 - share) / share;
  if (left < 100) return fmt::format(", {:.0f} s left", std::ceil(left));
  return left < 6000 ? fmt::format(", {:.0f} min left", left / 60)
                     : fmt::format(", {:.1f} h left", left / 3600);
}

}  // namespace simweft::cli
