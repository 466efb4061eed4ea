#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string>

namespace simweft::detail {

/// Appends to a string through a small buffer. Every message is encoded for the digest, and many as JSON too:
/// a call into the string for each byte and name would take most of that time.
///
/// The caller holds the place to write at, so that it stays in a register. Each member returns the new place.
class Appender {
 public:
  /// What room() has space for.
  static constexpr std::size_t most = 64;

  explicit Appender(std::string& out) : out_(out) {}

  char* start() { return buffer_.data(); }

  [[gnu::always_inline]] char* room(char* at) {
    return at > &buffer_[buffer_.size() - most] ? flush(at) : at;
  }

  [[gnu::always_inline]] char* put(char* at, char byte) {
    at = room(at);
    *at = byte;
    return at + 1;
  }

  [[gnu::always_inline]] char* put(char* at, const std::string& text) {
    constexpr std::size_t block = 16;
    const std::size_t size = text.size();
    at = room(at);
    // A short text, as a name mostly is, is copied together with the unused rest of its storage.
    if (size < block && text.capacity() + 1 >= block) {
      std::memcpy(at, text.data(), block);
    } else if (size <= most) {
      text.copy(at, size);
    } else {
      at = flush(at);
      out_ += text;
      return at;
    }
    return at + size;
  }

  /// Nothing is sure to be in the string before this.
  char* flush(const char* at) {
    out_.append(start(), static_cast<std::size_t>(at - start()));
    return start();
  }

 private:
  std::string& out_;
  std::array<char, 1024> buffer_;
};

}  // namespace simweft::detail
