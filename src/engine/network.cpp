#include "engine/network.h"

#include <algorithm>

namespace mpr {
namespace {

constexpr Bytes unpaired = -1;

bool links_change(const Platform& platform) {
  return std::ranges::any_of(platform.timelines(), [](const Timeline& line) { return line.link != none<LinkId>; });
}

bool terms_change(const Platform& platform, const NetworkSettings& settings) {
  return links_change(platform) || settings.sharing == NetworkSettings::Sharing::infiniband;
}

}  // namespace

Network::Network(const Platform& platform, const NetworkSettings& settings, TimelinePlayer& timelines, Timers& timers)
    : platform_(platform),
      settings_(settings),
      timelines_(timelines),
      timers_(timers),
      changing_links_(links_change(platform) ? platform.links() : IdVector<LinkId, Link>()),
      shares_({.tolerance = settings.tolerance, .bundles_twins = !terms_change(platform, settings)}),
      paths_(platform, changing_links_.empty() ? platform.links() : changing_links_, settings, &shares_),
      follows_transfers_(terms_change(platform, settings)),
      buckets_(platform, settings.burst) {
  link_states_.resize(changing_links_.size());
  for (const Timeline& timeline : platform.timelines()) {
    if (timeline.link != none<LinkId>) link_states_[timeline.link].changes = true;
  }
  shares_.reserve_resources(platform.links().size());
  for (const Link& link : platform.links()) shares_.add_resource(link.bandwidth * settings.link_bandwidth_scale);
  if (settings.sharing != NetworkSettings::Sharing::infiniband) return;
  infiniband_.emplace(settings.infiniband_penalties, platform.hosts().size());
  shares_.list_ends();
}

void Network::transfer(HostId source, HostId destination, Bytes bytes, Activity activity) {
  if (settings_.sharing == NetworkSettings::Sharing::none) return signal(settings_.constant_duration, activity);

  if (!link_states_.empty()) update_links(source, destination);
  Path path = paths_.between(source, destination);
  const Bytes size = bytes + settings_.envelope;
  const auto [latency_factor, factor] = size_factors_.at(size);
  // Between Vivaldi hosts there may be latency alone.
  if (path.links.empty()) return signal(path.shape.latency * latency_factor, activity);

  const bool scales_cap = settings_.factor_scope == NetworkSettings::FactorScope::cap;
  Transfer transfer{source,           destination,          path.shape.latency,
                    path.shape.delay, path.shape.penalty(), path.shape.narrowest * (scales_cap ? factor : 1)};
  const double work = static_cast<double>(size) / (scales_cap ? 1 : factor);
  launch(transfer, path, work, path.shape.latency * latency_factor, activity,
         settings_.crosstraffic ? bytes : unpaired);
}

/// With cross-traffic, the two ways between hosts use the same links. So if they have the same terms, two flows of one
/// size that set out together always have the same share, and end together. One flow with the sum of their weights
/// then stands for the *pair*. That halves the flows of a halo exchange or an all-to-all.
[[gnu::always_inline]] inline bool Network::pair_up(const MirrorIndex::Transfer& message, const PathShape& shape,
                                                    FairShare::Terms terms, Activity activity) {
  mirrors_.pass_to(now_);
  const FlowId mirror = mirrors_.take(message.mirror());
  if (mirror == none<FlowId> || !paths_.between(message.destination, message.source).shape.has_terms_of(shape))
    return false;
  terms.cap = std::min(terms.cap, shape.filling_share_of_pair);
  const PairId pair = pairs_.take();
  pairs_[pair] = {shares_.amend(mirror, shape.weights_of_pair, terms, Activity::of_pair(index_of(pair))), activity};
  return true;
}

void Network::split_pairs(Buffer<Completion>& arrived) {
  for (std::uint32_t place = 0, count = arrived.size(); place < count; ++place) {
    if (!arrived[place].activity.is_pair()) continue;
    const PairId pair{arrived[place].activity.token};
    arrived[place].activity = pairs_[pair][0];
    arrived.push({arrived[place].due, pairs_[pair][1]});
    pairs_.release(pair);
  }
}

[[gnu::noinline]] void Network::start_in_batches(Seconds limit) {
  latencies_.take_before(limit, [&](const auto& timer) {
    if (const Seconds time = shares_.time_to_start(timer.item); time >= limit) {
      batches_[time].push_back(timer.item);
    } else {
      shares_.start(timer.item);
    }
  });
  for (; !batches_.empty() && batches_.begin()->first < limit; batches_.erase(batches_.begin())) {
    for (std::span<const FlowId> left = batches_.begin()->second; !left.empty();) {
      const std::span some = left.first(std::min<std::size_t>(left.size(), FairShare::flows_in_a_batch));
      shares_.fetch_flows(some);
      for (const FlowId flow : some) shares_.start(flow);
      left = left.subspan(some.size());
    }
  }
  next_batch_time_ = batches_.empty() ? unbounded : batches_.begin()->first;
}

void Network::announce_arrivals(std::function<void(std::span<std::uint32_t>)> expect) {
  prefetcher_.announce_arrivals([this, expect = std::move(expect)](std::span<const Activity> arrivals) {
    expected_.clear();
    for (const Activity& arrival : arrivals) {
      if (arrival.is_pair()) mpr::prefetch(&pairs_[PairId{arrival.token}]);
    }
    for (const Activity& arrival : arrivals) {
      for (const Activity& one : arrival.is_pair() ? pairs_[PairId{arrival.token}] : std::span(&arrival, 1))
        expected_.push(one.token);
    }
    expect(expected_);
  });
}

void Network::stream(HostId source, HostId destination, Bytes bytes, Seconds delay, Activity activity) {
  if (!link_states_.empty()) update_links(source, destination);
  const Path path = paths_.between(source, destination);
  const double work = static_cast<double>(bytes) - buckets_.take(path, static_cast<double>(bytes), now_ + delay);
  if (work == 0 || path.links.empty()) return signal(delay, activity);
  launch({source, destination, path.shape.latency, 1, 1, path.shape.narrowest}, path, work, delay, activity, unpaired);
}

/// `pairs_by` is the size that a transfer the other way must have to form a pair with it, or `unpaired`.
[[gnu::always_inline]] inline void Network::launch(const Transfer& transfer, const Path& path, double work,
                                                   Seconds delay, Activity activity, Bytes pairs_by) {
  const FairShare::Terms terms{transfer.penalty,
                               std::min({transfer.bandwidth_cap, path.shape.window_cap, path.shape.filling_share})};
  // Nothing can slow a transfer that crosses only fat pipes, as within a node.
  if (path.shape.shared_count == 0 && !follows_transfers_) {
    const Seconds duration = FairShare::duration_at_cap(terms, work);
    return delay == 0 ? signal(duration, activity)
                      : timers_.push(now_ + delay, {activity, FixedActivity::Ending::flows, duration});
  }
  const MirrorIndex::Transfer message{transfer.source, transfer.destination, pairs_by};
  const bool may_pair = pairs_by != unpaired && delay > 0 && !follows_transfers_;
  if (may_pair && pair_up(message, path.shape, terms, activity)) return;
  const FlowId flow = shares_.prepare(path.shared_uses(), terms, work, activity);
  if (delay > 0) {
    latencies_.push(now_ + delay, flow);
  } else {
    shares_.start(flow);
  }
  if (may_pair) mirrors_.add(message, flow);
  if (!follows_transfers_) return;
  beside(transfers_, flow) = transfer;
  transfers_[flow].serial = activity.serial;
  if (!link_states_.empty()) note_crossings(flow, path);
  if (infiniband_) infiniband_->add(flow, transfer.source, transfer.destination);
}

/// For a flow under way. It keeps the window and the bandwidth that it had, and so cannot take them from its path.
FairShare::Terms Network::terms_of(const Transfer& transfer, const Path& path) const {
  const double cap = std::min(transfer.bandwidth_cap, window_cap(settings_, transfer.latency));
  return {.penalty = transfer.penalty, .cap = std::min(cap / transfer.divisor, path.shape.filling_share)};
}

/// The order bears on which hosts are brought up to date.
void Network::relieve_neighbours() {
  Buffer<FlowId>& ended = shares_.ended_flows();
  std::ranges::sort(ended, {}, [this](FlowId flow) { return transfers_[flow].serial; });
  for (const FlowId flow : ended) infiniband_->remove(flow, transfers_[flow].source, transfers_[flow].destination);
  ended.clear();
}

void Network::slow_down() {
  infiniband_->take_changes([this](FlowId flow, double divisor) {
    Transfer& transfer = transfers_[flow];
    if (std::exchange(transfer.divisor, divisor) == divisor) return;
    shares_.change_terms(flow, terms_of(transfer, paths_.between(transfer.source, transfer.destination)));
  });
}

std::span<const LinkId> Network::route(HostId source, HostId destination) {
  if (settings_.sharing == NetworkSettings::Sharing::none) return {};
  return paths_.route(source, destination);
}

void Network::follow_usage() {
  follows_transfers_ = true;
  shares_.list_changes();
}

UsageLedger<LinkId>& Network::usage() {
  for (const FlowId flow : shares_.changed_flows()) {
    const Usage present{transfers_[flow].source, transfers_[flow].destination,
                        shares_.share_of(flow) * shares_.twins_in(flow)};
    const Usage past = std::exchange(beside(usage_of_, flow), present);
    // The id may have passed to another transfer.
    const bool same_path = past.source == present.source && past.destination == present.destination;
    if (!same_path) change_usage(past.source, past.destination, past.rate, 0);
    change_usage(present.source, present.destination, same_path ? past.rate : 0, present.rate);
  }
  shares_.changed_flows().clear();
  return usage_;
}

void Network::change_usage(HostId source, HostId destination, double before, double after) {
  if (before == after) return;
  const Path path = paths_.between(source, destination);
  for (std::size_t use = 0; use < path.links.size(); ++use)
    usage_.change(link_of(path.links[use]), before * path.shape.weights[use], after * path.shape.weights[use]);
}

}  // namespace mpr
