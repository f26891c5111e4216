#include "engine/processors.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/timeline_player.h"

namespace mpr {

Processors::Processors(const Platform& platform, Seconds precision, Timers& timers)
    : platform_(platform), timers_(timers) {
  hosts_.reserve(platform.hosts().size());
  for (const Host& host : platform.hosts()) hosts_.push_back({.speed = host.speed});
  for (const Timeline& timeline : platform.timelines()) {
    if (timeline.kind != Timeline::Kind::host_speed_factor) continue;
    hosts_[timeline.host].varies = true;
    const auto rises = std::ranges::count_if(timeline.points, [](const auto& point) { return point.value > 0; });
    outlooks_[timeline.host].rises_left += rises > 0 && timeline.period ? unbounded : static_cast<double>(rises);
    if (cycles(timeline)) cores_of(timeline.host).follow(std::make_unique<SpeedCycle>(timeline, precision));
  }
}

void Processors::limit_load(HostId host, int count) {
  hosts_[host].dedicated = count <= platform_.hosts()[host].cores && !hosts_[host].varies;
}

SharedCores& Processors::cores_of(HostId host) {
  SharedId& id = hosts_[host].shared;
  if (id == none<SharedId>) id = shared_.add({SharedCores(platform_.hosts()[host]), host});
  return shared_[id].cores;
}

void Processors::share(HostId host, Flops flops, Activity activity) {
  if (hosts_[host].speed == 0) check_not_stalled(host);
  cores_of(host).add(now_, flops, activity);
  note_change(hosts_[host].shared);
}

void Processors::end_shared(Seconds limit, Buffer<Completion>& ended) {
  for (const SharedId id : shared_by_due_.before(limit)) {
    shared_[id].cores.end_before(now_, limit, ended);
    note_change(id);
  }
}

void Processors::note_change(SharedId id) {
  auto& [cores, host, load] = shared_[id];
  shared_by_due_.set(id, cores.next_due());
  if (!follows_usage_) return;
  const double before = std::exchange(load, cores.busy() * hosts_[host].speed);
  usage_.change(host, before, load);
}

bool Processors::scale_speed(const Timeline& timeline, double factor) {
  const HostId host = timeline.host;
  Outlook& outlook = outlooks_[host];
  outlook.rises_left -= factor > 0 ? 1 : 0;
  outlook.stalled_by = factor <= 0 && outlook.rises_left == 0 ? &timeline : nullptr;

  hosts_[host].speed = platform_.hosts()[host].speed * factor;
  SharedCores& cores = cores_of(host);
  if (cores.count() > 0) check_not_stalled(host);
  if (!cores.follows_a_cycle()) cores.set_speed(now_, hosts_[host].speed);
  note_change(hosts_[host].shared);
  return !cores.follows_a_cycle() || follows_usage_;
}

/// Waiting for the replay to run out of events would not do: a periodic profile or a polling rank makes them for ever.
void Processors::check_not_stalled(HostId host) const {
  const auto outlook = outlooks_.find(host);
  if (outlook == outlooks_.end() || outlook->second.stalled_by == nullptr) return;
  throw ReplayFailure({.where = outlook->second.stalled_by->where,
                       .message = fmt::format("the speed of host '{}' stays at 0, so its computation at {:.6f} s would "
                                              "never end",
                                              platform_.name_of(host), now_),
                       .remedy = "add a later point above 0 to the host's speed profile, or use other hosts"});
}

}  // namespace mpr
