#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "simweft/core/fifo.hpp"
#include "simweft/hla/federate.hpp"
#include "subject.hpp"

namespace simweft::hla {

/// Simweft's federates in one federation, as ranks. It makes up for what RTIs leave unsaid:
///
/// - Each federate has an object, whose removal tells of its death.
/// - Letters are numbered interactions in receive order. A federate that has nothing to say sends an empty
///   one now and then, so that the loss of its last shows as a gap too.
/// - An RTI that has been silent for a while is asked a question, and must answer it.
class Session final : public Ranks {
 public:
  /// Connects, and joins the federation `name` with `fom`, to which it adds its own classes. All the
  /// arguments but `fom` must outlive it.
  Session(const std::string& name, fom::Fom& fom, const Federation& federation, const Membership& membership,
          Monitor& monitor);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  /// Waits until all federates have been heard from, and gives them their ranks. What this one has subscribed
  /// to by now, it gets from then on.
  void meet(const std::function<void()>& idle);

  unsigned size() const override { return static_cast<unsigned>(peers_.size()); }
  unsigned self() const override { return rank_of(membership_.name); }
  void send(unsigned to, std::string letter) override;
  bool receive(unsigned from, std::string& letter) override;
  void flush() override;
  void linger(unsigned from) override;
  std::string name(unsigned rank) const override { return "federate " + federate(rank); }

  const std::string& federate(unsigned rank) const { return federation_.federates[order_[rank]]; }
  unsigned rank_of(const std::string& federate) const;
  RtiLink& link() { return *link_; }
  /// Gets the callbacks that are not the session's own.
  std::function<void(Event&)> listener;

  /// Takes callbacks until `ready`. `whom` is what the progress line names if that takes long.
  void wait(const std::function<bool()>& ready, const std::string& whom);
  /// Takes the callbacks that have come, and throws if a federate has left.
  void check_company();
  /// Throws if the RTI or a federate has died by now, which may be why something else went wrong.
  void check_health();
  /// Tells the others of the exception that is being handled. Only the first call counts.
  void abandon();

 private:
  using Clock = std::chrono::steady_clock;
  enum class Note : std::uint8_t { letters, farewell };

  struct Peer {
    std::optional<Handle> object;
    bool wants_results = false;
    /// How often it has said that it has not heard from this federate.
    unsigned pleas = 0;
    std::uint64_t received = 0;
    Fifo<std::string> letters;
    bool left = false;
  };

  void pump(std::chrono::milliseconds patience);
  void take(Event& event);
  void keep_watch(bool heard);
  void greet();
  void hear_greeting(Event& event);
  void hear_note(Event& event);
  void check_server() const;
  void hear_removal(Handle object);
  void post(Note note, std::string_view text);
  void say_farewell(const std::string& reason) noexcept;
  std::vector<std::string> missing() const;
  void throw_trouble() const;
  [[noreturn]] void refuse_absence(std::size_t peer) const;

  const Federation& federation_;
  const Membership& membership_;
  Monitor& monitor_;
  std::unique_ptr<RtiLink> link_;
  std::optional<Subject> presence_;
  std::optional<Subject> note_;

  /// By the federates' positions in the order of names, which `order_` holds for each rank.
  std::vector<Peer> peers_;
  std::vector<std::uint32_t> order_;
  std::uint32_t self_ = 0;
  /// This federate's objects, and the others'.
  std::vector<Handle> own_;
  std::set<Handle> presences_;
  bool met_ = false;
  bool gone_ = false;
  /// Why the run cannot go on, once that is known.
  std::exception_ptr trouble_;

  /// The letters of a round go as one interaction.
  std::string outgoing_;
  std::uint64_t posted_ = 0;
  Clock::time_point spoke_ = Clock::now();
  Clock::time_point looked_ = Clock::now();
  /// How long it has listened since the last callback, and since an interruption.
  Clock::duration silence_{};
  Clock::duration overdue_{};
  bool pinged_ = false;
};

}  // namespace simweft::hla
