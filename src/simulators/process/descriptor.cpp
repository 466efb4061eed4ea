#include "descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "simweft/core/error.hpp"

namespace simweft::process {
namespace {

[[noreturn]] void refuse_pipe() {
  const int cause = errno;
  throw Error("cannot open a pipe: " + std::generic_category().message(cause),
              cause == EMFILE ? "each process needs five open files; `ulimit -n` raises the limit" : "");
}

Descriptor clear_of_standard(Descriptor end) {
  if (end.number() >= first_free_descriptor) return end;
  Descriptor moved(::fcntl(end.number(), F_DUPFD_CLOEXEC, first_free_descriptor));
  if (!moved.is_open()) refuse_pipe();
  return moved;
}

}  // namespace

void Descriptor::close() {
  if (is_open()) ::close(std::exchange(number_, -1));
}

bool Descriptor::read_into(std::string& text) {
  if (!is_open()) return false;
  std::array<char, 65536> block;
  const ssize_t count = ::read(number_, block.data(), block.size());
  if (count > 0) {
    text.append(block.data(), static_cast<std::size_t>(count));
  } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
    close();
  }
  return count > 0;
}

void Descriptor::write_from(std::string_view& text) {
  if (!is_open()) return;
  // What a signal does is the application's choice, so SIGPIPE is held back on this thread and then taken.
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const ssize_t count = ::write(number_, text.data(), text.size());
  if (count != static_cast<ssize_t>(text.size())) {
    if (count < 0 && errno == EPIPE) close();
    const timespec no_wait{};
    ::sigtimedwait(&broken_pipe, nullptr, &no_wait);
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
}

std::size_t Descriptor::unread() const {
  int count = 0;
  ::ioctl(number_, FIONREAD, &count);
  return static_cast<std::size_t>(count);
}

bool Descriptor::has_reader() const {
  pollfd entry{number_, 0, 0};
  return is_open() && ::poll(&entry, 1, 0) <= 0;
}

Pipe::Pipe(Way way) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) refuse_pipe();
  ours = Descriptor(ends[way == Way::to_child ? 1 : 0]);
  theirs = Descriptor(ends[way == Way::to_child ? 0 : 1]);
  theirs = clear_of_standard(std::move(theirs));
  ::fcntl(ours.number(), F_SETFL, O_NONBLOCK);
}

}  // namespace simweft::process
