#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/rank_groups.h"
#include "replay/observer.h"

namespace mpr {

/// Bytes are those of the data, without envelopes.
struct Volume {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;

  Volume& operator+=(const Volume& other) {
    messages += other.messages;
    bytes += other.bytes;
    return *this;
  }
};

/// The messages from one power of two to just below the next.
struct SizeClass {
  std::uint64_t smallest = 0;
  std::uint64_t largest = 0;
  Volume volume;
  std::uint64_t in_collectives = 0;  ///< Messages.
};

/// What each group of ranks sent to each.
class TrafficMatrix {
 public:
  TrafficMatrix() = default;
  TrafficMatrix(Rank ranks, Rank most_groups)
      : groups_(ranks, most_groups), side_(groups_.count()), cells_(side_ * side_) {}

  const RankGroups& groups() const { return groups_; }
  const Volume& between(std::size_t source_group, std::size_t destination_group) const {
    return cells_[source_group * side_ + destination_group];
  }

  void add(Rank source, Rank destination, const Volume& volume) {
    cells_[groups_.of(source) * side_ + groups_.of(destination)] += volume;
  }
  TrafficMatrix coarsened(Rank most_groups) const;

 private:
  RankGroups groups_;
  std::size_t side_ = 0;
  std::vector<Volume> cells_;
};

struct LinkLoad {
  std::string name;
  double bandwidth = 0;
  Volume volume;
  /// Its bytes over those that it could carry in the run's time. None for a fat pipe, which limits each flow alone.
  std::optional<double> utilisation;
  Seconds bottleneck = 0;  ///< How long it was full and held a flow back.
};

struct Traffic {
  Volume total;
  std::vector<SizeClass> sizes;  ///< Those that occur, smallest first.
  TrafficMatrix matrix;
  std::vector<LinkLoad> links;  ///< The busiest, in that order.
};

/// Counts messages by size, by pair of ranks and by link.
class TrafficCounter {
 public:
  static constexpr Rank most_matrix_groups = 128;
  static constexpr std::size_t most_links = 100;

  TrafficCounter(const Platform& platform, Rank ranks)
      : platform_(platform), matrix_(ranks, most_matrix_groups), links_(platform.links().size()) {}

  void count_sent(const MessageView& message) {
    const Volume volume = volume_of(message);
    SizeClass& size = sizes_[std::bit_width(volume.bytes)];
    size.volume += volume;
    size.in_collectives += message.internal ? 1 : 0;
    matrix_.add(message.source, message.destination, volume);
  }

  void count_carried(const MessageView& message, std::span<const LinkId> links) {
    for (const LinkId link : links) links_[link].volume += volume_of(message);
  }

  void set_bottleneck(LinkId link, Seconds total) { links_[link].bottleneck = total; }

  Traffic finish(Seconds run_time) &&;

  static Volume volume_of(const MessageView& message) { return {1, static_cast<std::uint64_t>(message.bytes)}; }

 private:
  struct LinkCount {
    Volume volume;
    Seconds bottleneck = 0;
  };

  std::optional<double> utilisation(LinkId link, Seconds run_time) const;
  std::vector<LinkLoad> busiest_links(Seconds run_time) const;

  const Platform& platform_;
  std::array<SizeClass, 64> sizes_;  ///< By the width of the size in bits.
  TrafficMatrix matrix_;
  IdVector<LinkId, LinkCount> links_;
};

}  // namespace mpr
