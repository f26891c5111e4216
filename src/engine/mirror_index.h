#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/share_records.h"
#include "platform/platform.h"

namespace mpr {

/// The flows that have set out at one instant, for a transfer of the same size the other way to find: its *mirror*.
class MirrorIndex {
 public:
  struct Transfer {
    HostId source;
    HostId destination;
    Bytes bytes;

    Transfer mirror() const { return {destination, source, bytes}; }
    bool operator==(const Transfer&) const = default;
  };

  /// Forgets the flows of earlier instants. To be called before the other two.
  void pass_to(Seconds now) {
    if (std::exchange(time_, now) == now) return;
    entries_.clear();
    make_chains(fewest_chains);
  }
  /// For when flows may have started.
  void end_instant() {
    time_ = -1;
    if (entries_.size() > burst) [[unlikely]]
      *this = {};
  }

  void add(const Transfer& transfer, share::FlowId flow) {
    if (entries_.size() == chains_.size()) [[unlikely]]
      grow();
    entries_.push({transfer, flow, std::exchange(chain_of(transfer), entries_.size())});
  }

  /// Takes out the latest flow of such a transfer. None if there is none.
  share::FlowId take(const Transfer& transfer) {
    for (std::uint32_t* link = &chain_of(transfer); *link != no_entry; link = &entries_[*link].next) {
      Entry& entry = entries_[*link];
      if (entry.transfer != transfer) continue;
      *link = entry.next;
      return std::exchange(entry.flow, none<share::FlowId>);
    }
    return none<share::FlowId>;
  }

 private:
  static constexpr std::uint32_t no_entry = none<std::uint32_t>;
  static constexpr std::uint32_t fewest_chains = 32;
  static constexpr std::uint32_t burst = 1 << 16;

  struct Entry {
    Transfer transfer;
    share::FlowId flow;  ///< None once it is taken.
    std::uint32_t next;
  };

  /// A transfer's is beside that of its mirror, and of the next host's over the same distance: ranks post by turns.
  std::uint32_t& chain_of(const Transfer& transfer) {
    const std::uint32_t from = index_of(transfer.source);
    const std::uint32_t to = index_of(transfer.destination);
    const std::uint32_t lower = std::min(from, to);
    const std::uint64_t hash = (std::max(from, to) - lower) * 0x9e3779b97f4a7c15 +
                               static_cast<std::uint64_t>(transfer.bytes) * 0x165667b19e3779f9;
    const auto start = static_cast<std::uint32_t>((hash >> 32) * chains_.size() >> 32);
    return chains_[(start + 2 * lower + (from > to ? 1 : 0)) & (chains_.size() - 1)];
  }

  void make_chains(std::uint32_t count) {
    chains_.clear();
    chains_.end_at(std::fill_n(chains_.room_for(count), count, no_entry));
  }

  [[gnu::noinline]] void grow() {
    make_chains(4 * chains_.size());
    for (std::uint32_t place = 0; place < entries_.size(); ++place) {
      Entry& entry = entries_[place];
      if (entry.flow != none<share::FlowId>) entry.next = std::exchange(chain_of(entry.transfer), place);
    }
  }

  Seconds time_ = -1;
  Buffer<Entry> entries_;
  Buffer<std::uint32_t> chains_;  ///< A hash table: the latest entry of each chain.
};

}  // namespace mpr
