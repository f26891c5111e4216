#include "engine/processors.h"

namespace mpr {

Processors::Processors(const Platform& platform) : platform_(platform) {
  hosts_.reserve(platform.hosts().size());
  for (const Host& host : platform.hosts()) hosts_.push_back({.speed = host.speed});
  for (const Timeline& timeline : platform.timelines()) {
    if (timeline.kind == Timeline::Kind::host_speed_factor) hosts_[timeline.host].varies = true;
  }
}

void Processors::limit_load(HostId host, int count) {
  hosts_[host].dedicated = count <= platform_.hosts()[host].cores && !hosts_[host].varies;
}

void Processors::share(HostId host, Flops flops, Activity activity) {
  State& state = hosts_[host];
  if (state.resource == none<ResourceId>)
    state.resource = shares_.add_resource(state.speed * platform_.hosts()[host].cores);
  const double weight = 1;
  const FlowId flow = shares_.prepare({{&state.resource, 1}, &weight}, {.cap = state.speed}, flops, activity);
  beside(host_of_, flow) = host;
  shares_.start(flow);
}

void Processors::scale_speed(HostId host, double factor) {
  State& state = hosts_[host];
  state.speed = platform_.hosts()[host].speed * factor;
  if (state.resource == none<ResourceId>) return;
  shares_.change_capacity(state.resource, state.speed * platform_.hosts()[host].cores);
  for (const FlowId flow : shares_.users_of(state.resource)) shares_.change_terms(flow, {.cap = state.speed});
}

void Processors::add_usage(std::unordered_map<std::uint32_t, double>& by_host) const {
  for (const FlowId flow : shares_.flows()) by_host[index_of(host_of_[flow])] += shares_.share_of(flow);
}

}  // namespace mpr
