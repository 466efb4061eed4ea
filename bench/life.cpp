// Conway's Life on a torus, one atomic model a cell.

#include "kernel_run.hpp"

namespace simweft::bench {
namespace {

struct Cell {
  bool alive_at_start;
  std::int8_t neighbours_at_start;

  struct In {
    Input<int> change;
    SIMWEFT_FIELDS(change)
  };
  struct Out {
    Output<int> change;
    SIMWEFT_FIELDS(change)
  };
  struct State {
    Counts counts;
    bool alive = false;
    std::int16_t neighbours = 0;
  };

  void init(State& s) const {
    s.alive = alive_at_start;
    s.neighbours = static_cast<std::uint8_t>(neighbours_at_start);
  }
  Duration time_advance(const State& s) const {
    return s.alive != (s.neighbours == 3 || (s.alive && s.neighbours == 2)) ? 1s : never;
  }
  void output(const State& s, Out& y) const { y.change.send(s.alive ? -1 : 1); }
  void internal(State& s) const {
    ++s.counts.internal;
    s.alive = !s.alive;
  }
  void external(State& s, Duration /*elapsed*/, const In& x) const {
    s.counts.receive(x.change.size());
    for (const int change : x.change) s.neighbours = static_cast<std::int16_t>(s.neighbours + change);
  }
};

struct Life {
  std::size_t side;

  template <class Visit>
  void for_each_neighbour(std::size_t cell, Visit visit) const {
    for (const std::size_t down : {side - 1, std::size_t{0}, std::size_t{1}}) {
      for (const std::size_t right : {side - 1, std::size_t{0}, std::size_t{1}}) {
        if (down + right > 0) visit((cell / side + down) % side * side + (cell + right) % side);
      }
    }
  }

  void build(Parts<Life>& parts) const {
    std::vector<bool> alive(side * side);
    for (auto&& cell : alive) cell = parts.random().chance(0.35);
    std::vector<PartId> cells;
    for (std::size_t i = 0; i < alive.size(); ++i) {
      Cell cell{alive[i], 0};
      for_each_neighbour(i, [&](std::size_t other) {
        if (alive[other]) ++cell.neighbours_at_start;
      });
      cells.push_back(parts.add("cell", i, cell).id);
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      for_each_neighbour(i, [&](std::size_t other) {
        parts.link(Part<Cell>(cells[i]).out.change, Part<Cell>(cells[other]).in.change);
      });
    }
  }
};

}  // namespace

Figures life(const Arguments& arguments) {
  return run_kernel<Cell>(Life{static_cast<std::size_t>(arguments.number(1, 3))},
                          std::chrono::seconds(arguments.number(2)));
}

}  // namespace simweft::bench
