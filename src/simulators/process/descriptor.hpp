#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace simweft::process {

/// An open file descriptor, or none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  /// Negative if there is none, which poll() takes as an entry to skip.
  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  void close();

  /// Appends what has arrived, and returns whether that was anything. Closes the descriptor at the end of the
  /// data.
  bool read_into(std::string& text);
  /// Takes as much off the front of `text` as fits. Closes the descriptor, and raises no SIGPIPE, if nobody
  /// is left to read.
  void write_from(std::string_view& text);

  /// For the writing end of a pipe: the bytes that are still in it, and whether its reader has gone.
  std::size_t unread() const;
  bool has_reader() const;

 private:
  int number_ = -1;
};

/// A child is given the descriptors below this one, so the ends of a pipe keep clear of them.
inline constexpr int first_free_descriptor = 5;

/// A pipe between this process and a child. Our end never blocks, and no other child inherits either.
struct Pipe {
  enum class Way : bool { to_child, from_child };
  explicit Pipe(Way way);

  Descriptor ours;
  Descriptor theirs;
};

}  // namespace simweft::process
