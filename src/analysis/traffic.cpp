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

std::optional<double> TrafficCounter::utilisation(LinkId link, Seconds run_time) const {
  if (platform_.links()[link].fatpipe) return std::nullopt;
  const double capacity = platform_.links()[link].bandwidth * run_time;
  return capacity > 0 ? static_cast<double>(links_[link].volume.bytes) / capacity : 0;
}

std::vector<LinkLoad> TrafficCounter::busiest_links(Seconds run_time) const {
  struct Candidate {
    Seconds busy;
    std::uint64_t bytes;
    LinkId link;
  };
  std::vector<Candidate> used;
  for (std::uint32_t index = 0; index < links_.size(); ++index) {
    const LinkId link{index};
    const auto& [volume, bottleneck] = links_[link];
    if (volume.messages == 0 && bottleneck == 0) continue;
    used.push_back({std::max(bottleneck, utilisation(link, run_time).value_or(0) * run_time), volume.bytes, link});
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
                     .utilisation = utilisation(candidate.link, run_time),
                     .bottleneck = links_[candidate.link].bottleneck});
  }
  return loads;
}

Traffic TrafficCounter::finish(Seconds run_time) && {
  Traffic traffic{.matrix = std::move(matrix_), .links = busiest_links(run_time)};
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
