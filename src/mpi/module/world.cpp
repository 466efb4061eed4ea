// The ranks of MPI_COMM_WORLD. An error in an MPI call ends the whole job, which is MPI's default.

#include <mpi.h>

#include <deque>

#include "simweft/bus/ranks.hpp"

namespace {

class World final : public simweft::Ranks {
 public:
  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_rank(MPI_COMM_WORLD, &self_);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() override {
    flush();
    MPI_Finalize();
  }

  unsigned size() const override { return static_cast<unsigned>(size_); }
  unsigned self() const override { return static_cast<unsigned>(self_); }

  void send(unsigned to, std::string letter) override {
    while (!parcels_.empty() && has_left(parcels_.front())) parcels_.pop_front();
    for (; letter.size() > largest_piece; letter.erase(0, largest_piece)) {
      post(to, letter.substr(0, largest_piece), more_follows);
    }
    post(to, std::move(letter), last_piece);
  }

  bool receive(unsigned from, std::string& letter) override {
    int found = 0;
    MPI_Message message{};
    MPI_Status status{};
    MPI_Improbe(static_cast<int>(from), MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
    if (found == 0) return false;
    for (letter.clear();; MPI_Mprobe(status.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status)) {
      int count = 0;
      MPI_Get_count(&status, MPI_BYTE, &count);
      const std::size_t before = letter.size();
      letter.resize(before + static_cast<std::size_t>(count));
      MPI_Mrecv(letter.data() + before, count, MPI_BYTE, &message, MPI_STATUS_IGNORE);
      if (status.MPI_TAG == last_piece) return true;
    }
  }

  void flush() override {
    for (Parcel& parcel : parcels_) MPI_Wait(&parcel.request, MPI_STATUS_IGNORE);
    parcels_.clear();
  }

 private:
  /// MPI counts bytes in an int, so a longer letter goes in pieces, which its tags tell apart.
  static constexpr std::size_t largest_piece = std::size_t{1} << 30U;
  static constexpr int last_piece = 0;
  static constexpr int more_follows = 1;

  struct Parcel {
    std::string bytes;
    MPI_Request request{};
  };

  static bool has_left(Parcel& parcel) {
    int done = 0;
    MPI_Test(&parcel.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }

  void post(unsigned to, std::string bytes, int tag) {
    Parcel& parcel = parcels_.emplace_back(Parcel{std::move(bytes)});
    MPI_Isend(parcel.bytes.data(), static_cast<int>(parcel.bytes.size()), MPI_BYTE, static_cast<int>(to), tag,
              MPI_COMM_WORLD, &parcel.request);
  }

  int size_ = 1;
  int self_ = 0;
  /// A deque leaves the bytes where MPI was told that they are.
  std::deque<Parcel> parcels_;
};

}  // namespace

/// Starts MPI, which deleting the result ends. Null if this process has started it before.
extern "C" simweft::Ranks* simweft_mpi_world() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0 ? nullptr : new World();
}
