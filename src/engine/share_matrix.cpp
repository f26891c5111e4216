#include "engine/share_matrix.h"

#include <algorithm>
#include <limits>

namespace mpr::share {
namespace {

/// Due times are looked at in blocks of so many rows. The lowest free row is taken, so one block mostly holds all.
constexpr std::size_t block_rows = 16;

/// Calls `step(0)` to `step(count - 1)` with no loop, so that arrays of vectors can stay in registers.
template <std::size_t count, class Step>
[[gnu::always_inline]] inline void unrolled(Step step) {
#pragma GCC unroll 16
  for (std::size_t index = 0; index < count; ++index) step(index);
}

}  // namespace

ShareMatrix::Row ShareMatrix::add(FlowId id, const Flow& flow, std::span<const Hop> hops, const Resource* resources,
                                  Seconds now) {
  const Seconds due = now + flow.work / flow.cap;
  const auto row = static_cast<Row>(std::countr_one(running_));
  if (row == height || !(due < unbounded)) return none<Row>;
  std::array<double, width>& weights = weights_[row];
  unrolled<width / 2>([&](std::size_t pair) { std::memset(&weights[2 * pair], 0, 2 * sizeof(double)); });
  const double* weight = flow.weights;
  Rows rivals = 0;
  double least_room = 0;  // if it ran alone at its cap
  for (const double scale = flow.scale, cap = flow.cap * (1 - rounding); const Hop& hop : hops) {
    Column column = columns_[hop.resource];
    if (column == no_column) [[unlikely]] {
      column = take_column(hop.resource, resources[index_of(hop.resource)].capacity);
      if (column == no_column) return none<Row>;
    }
    rivals |= std::exchange(users_[column], users_[column] | only(row));
    weights[column] = *weight++ * scale;
    least_room = std::min(least_room, capacities_[column] - weights[column] * cap);
  }
  running_ |= only(row);
  entries_[row] = {.level = flow.cap, .cap = flow.cap, .work = flow.work, .time = now, .flow = id};
  dues_[row] = due;
  if (rivals != 0 || least_room < 0) changed_ |= only(row);
  for (; rivals != 0; rivals &= ~changed_) {
    const auto rival = static_cast<Row>(std::countr_zero(rivals));
    changed_ |= only(rival) | (entries_[rival].connected & running_);
  }
  return row;
}

/// The next one round the ring that no flow uses.
inline ShareMatrix::Column ShareMatrix::take_column(ResourceId resource, double capacity) {
  for (std::size_t tries = 0; tries < width; ++tries) {
    const Column column = last_taken_ = (last_taken_ + 1) % width;
    if (users_[column] != 0) continue;
    if (Column& former = columns_[resources_[column]]; former == column) former = no_column;
    resources_[column] = resource;
    capacities_[column] = capacity;
    return columns_[resource] = column;
  }
  return no_column;
}

Seconds ShareMatrix::settle(Seconds now) {
  return with_lanes(wide_lanes_, [this, now]<class L>(L /*lanes*/) {
    if (changed_ != 0) fill<L>(std::exchange(changed_, 0), now);
    typename L::Reals first = unbounded - typename L::Reals{};
    const Seconds* block = dues_.data();
    for (Rows left = running_; left != 0; left >>= block_rows, block += block_rows) {
      unrolled<block_rows / L::count>([&](std::size_t part) {
        typename L::Reals dues;
        load_lanes(dues, block[part * L::count]);
        lower_lanes(first, dues);
      });
    }
    return L::lowest_of(first);
  });
}

/// Each round sums the weights of the rows that still rise. Subtracting those that stop would leave a rest of rounding
/// in columns that have none.
template <class L>
void ShareMatrix::fill(const Rows rows, Seconds now) {
  using Reals = typename L::Reals;
  using Bits = typename L::Bits;
  constexpr std::size_t parts = width / L::count;
  // A column with no rising row must divide to infinity.
  const Reals least_room = std::numeric_limits<double>::min() - Reals{};
  const Rows connected = std::has_single_bit(rows) ? 0 : rows;
  Reals room[parts];  // what the rows that have stopped leave
  Reals weight_before[parts];
  unrolled<parts>([&](std::size_t part) {
    load_lanes(room[part], capacities_[part * L::count]);
    weight_before[part] = Reals{};
  });
  double level = 0;
  for (Rows rising = rows; rising != 0;) {
    Reals weight[parts];
    unrolled<parts>([&](std::size_t part) { weight[part] = Reals{}; });
    double lowest_cap = unbounded;
    for_each_row(rising, [&](Row row) {
      unrolled<parts>([&](std::size_t part) {
        Reals more;
        load_lanes(more, weights_[row][part * L::count]);
        weight[part] += more;
      });
      lowest_cap = std::min(lowest_cap, entries_[row].cap);
    });

    Reals filling_level[parts];
    Reals lowest = lowest_cap - Reals{};
    unrolled<parts>([&](std::size_t part) {
      room[part] -= level * (weight_before[part] - weight[part]);
      room[part] = room[part] > least_room ? room[part] : least_room;
      weight_before[part] = weight[part];
      filling_level[part] = room[part] / weight[part];
      lower_lanes(lowest, filling_level[part]);
    });
    level = std::max(level, L::lowest_of(lowest));  // rounding must not let it fall

    Bits held{};
    unrolled<parts>([&](std::size_t part) {
      Bits users;
      load_lanes(users, users_[part * L::count]);
      held |= filling_level[part] <= level ? users : Bits{};
    });
    Rows stopped = L::union_of(held) & rising;
    if (stopped == 0) [[unlikely]]
      for_each_row(rising, [&](Row row) { stopped |= entries_[row].cap <= level ? only(row) : 0; });
    rising &= ~stopped;
    set_level(stopped, level, now, connected);
  }
}

inline void ShareMatrix::set_level(Rows rows, double level, Seconds now, Rows connected) {
  for_each_row(rows, [&](Row row) {
    Entry& entry = entries_[row];
    entry.work = entry.work_at(now);
    entry.time = now;
    entry.level = level;
    entry.connected = connected;
    dues_[row] = now + entry.work / level;
  });
}

ShareMatrix::Rows ShareMatrix::take_due(Seconds limit) {
  return with_lanes(wide_lanes_, [this, limit]<class L>(L /*lanes*/) {
    using Bits = typename L::Bits;
    static constexpr std::array<Rows, 4> first_rows = {1, 2, 4, 8};
    Bits rows;
    load_lanes(rows, first_rows[0]);
    Bits due{};
    const Seconds* block = dues_.data();
    for (Rows left = running_; left != 0; left >>= block_rows, block += block_rows) {
      unrolled<block_rows / L::count>([&](std::size_t part) {
        typename L::Reals dues;
        load_lanes(dues, block[part * L::count]);
        due |= dues < limit ? rows : Bits{};
        rows <<= L::count;
      });
    }
    const Rows taken = L::union_of(due);
    running_ &= ~taken;
    unrolled<width / L::count>([&](std::size_t part) {
      Bits users;
      load_lanes(users, users_[part * L::count]);
      users &= ~taken;
      std::memcpy(&users_[part * L::count], &users, sizeof users);
    });
    return taken;
  });
}

bool ShareMatrix::holds_back(ResourceId resource, Row row) const {
  const Column column = columns_[resource];
  double load = 0;
  double highest = 0;
  for_each_row(users_[column], [&](Row user) {
    load += weights_[user][column] * entries_[user].level;
    highest = std::max(highest, entries_[user].level);
  });
  return load >= capacities_[column] * (1 - rounding) && entries_[row].level >= highest * (1 - drift);
}

}  // namespace mpr::share
