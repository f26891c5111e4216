#include "analysis/traffic.h"

#include <algorithm>
#include <tuple>

namespace mpr {

TrafficMatrix TrafficMatrix::coarsened(Rank most_groups) const {
  TrafficMatrix coarse(groups_.last(side_ - 1) + 1, most_groups);
  for (std::size_t source = 0; source < side_; ++source) {
    for (std::size_t destination = 0; destination < side_; ++destination) {
      coarse.add(groups_.first(source), groups_.first(destination), between(source, destination));
    }
  }
  return coarse;
}

double TrafficCounter::speed_up_of(Bytes bytes) const {
  const bool scales_speed = network_.factor_scope == NetworkSettings::FactorScope::speed;
  const double factor = scales_speed ? network_.bandwidth_factor.at(bytes + network_.envelope) : 1;
  return std::max(factor * network_.link_bandwidth_scale, 1.0);
}

std::optional<double> TrafficCounter::utilisation(LinkId link, Seconds start, Seconds duration) const {
  if (platform_.links()[link].fatpipe) return std::nullopt;
  const double capacity = capacity_.bytes_during(link, start, duration);
  return capacity > 0 ? links_[link].load / capacity : 0;
}

std::vector<LinkLoad> TrafficCounter::busiest_links(Seconds start, Seconds duration) const {
  // The engine goes on timing the messages that the last rank leaves under way.
  const auto bottleneck_of = [&](LinkId link) { return std::min(links_[link].bottleneck, duration); };
  struct Candidate {
    float busy;  ///< In seconds. So coarse that rounding does not decide between links that are alike.
    std::uint64_t bytes;
    LinkId link;
  };
  std::vector<Candidate> used;
  for (std::uint32_t index = 0; index < links_.size(); ++index) {
    const LinkId link{index};
    const Volume& volume = links_[link].volume;
    const Seconds bottleneck = bottleneck_of(link);
    if (volume.messages == 0 && bottleneck == 0) continue;
    const Seconds busy = std::max(bottleneck, utilisation(link, start, duration).value_or(0) * duration);
    used.push_back({static_cast<float>(busy), volume.bytes, link});
  }
  const auto kept = used.begin() + static_cast<std::ptrdiff_t>(std::min(used.size(), most_links));
  std::ranges::partial_sort(used, kept, [](const Candidate& a, const Candidate& b) {
    return std::tie(b.busy, b.bytes, a.link) < std::tie(a.busy, a.bytes, b.link);
  });

  std::vector<LinkLoad> loads;
  for (const Candidate& candidate : std::span(used.begin(), kept)) {
    loads.push_back({.name = platform_.name_of(candidate.link),
                     .bandwidth = platform_.links()[candidate.link].bandwidth,
                     .volume = links_[candidate.link].volume,
                     .utilisation = utilisation(candidate.link, start, duration),
                     .bottleneck = bottleneck_of(candidate.link)});
  }
  return loads;
}

std::vector<TierLoad> TrafficCounter::tier_loads(Seconds start, Seconds duration) const {
  struct TierSum {
    TierLoad tier;
    double load = 0;
    double capacity = 0;
  };
  std::array<TierSum, link_tier_names.size()> sums;
  for (std::uint32_t index = 0; index < links_.size(); ++index) {
    const LinkId link{index};
    const LinkCount& count = links_[link];
    const LinkTier kind = tier_of(platform_, link);
    auto& [tier, load, capacity] = sums.at(static_cast<std::size_t>(kind));
    tier.tier = kind;
    ++tier.links;
    tier.used_links += count.is_used() ? 1 : 0;
    tier.volume += count.volume;
    tier.longest_bottleneck = std::max(tier.longest_bottleneck, std::min(count.bottleneck, duration));
    const std::optional<double> share = utilisation(link, start, duration);
    if (!share) continue;
    tier.highest_utilisation = std::max(tier.highest_utilisation, share);
    load += count.load;
    capacity += capacity_.bytes_during(link, start, duration);
  }

  std::vector<TierLoad> tiers;
  for (auto& [tier, load, capacity] : sums) {
    if (tier.highest_utilisation) tier.utilisation = capacity > 0 ? load / capacity : 0;
    if (tier.used_links > 0) tiers.push_back(tier);
  }
  return tiers;
}

Traffic TrafficCounter::finish_part(Seconds start, Seconds duration) && {
  for (LinkCount& link : links_) link.bottleneck *= link.load > 0 ? link.load / (link.load + link.load_left_out) : 0;
  first_departure_ = start;
  return std::move(*this).finish(start, duration);
}

Traffic TrafficCounter::finish(Seconds origin, Seconds run_time) && {
  const Seconds start = std::min(origin, first_departure_);
  const Seconds link_time = run_time + (origin - start);
  Traffic traffic{.matrix = std::move(matrix_),
                  .links = busiest_links(start, link_time),
                  .tiers = tier_loads(start, link_time),
                  .link_time = link_time};
  for (std::size_t width = 0; width < sizes_.size(); ++width) {
    SizeClass& size = sizes_[width];
    if (size.volume.messages == 0) continue;
    const std::uint64_t next_power = std::uint64_t{1} << width;
    size.smallest = next_power / 2;
    size.largest = next_power - 1;
    traffic.total += size.volume;
    traffic.sizes.push_back(size);
  }
  return traffic;
}

}  // namespace mpr
