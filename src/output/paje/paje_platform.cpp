#include "output/paje/paje_platform.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace mpr {
namespace {

constexpr std::string_view capacity_colour = "1 1 1";
constexpr std::string_view usage_colour = "0.5 0.5 0.5";
constexpr std::size_t most_hosts_for_all_routes = 512;

/// Calls `visit` with the routes between all hosts; on a large platform, between those a power of two apart.
template <class Visit>
void for_sampled_routes(const Platform& platform, Visit visit) {
  const std::size_t count = platform.hosts().size();
  Route route;
  for (std::size_t from = 0; from < count; ++from) {
    for (std::size_t apart = 1; apart<count; apart += count> most_hosts_for_all_routes ? apart : 1) {
      const auto source = static_cast<HostId>(from);
      const auto destination = static_cast<HostId>((from + apart) % count);
      try {
        platform.find_route(source, destination, route);
      } catch (const Error&) {
        continue;  // hosts without a route are simply not neighbours
      }
      if (!route.links.empty()) visit(source, route.links, destination);
    }
  }
}

}  // namespace

bool PajePlatform::is_wanted(const TracingSettings& settings) {
  return settings.platform || settings.categorized || settings.usage || (settings.ranks && settings.grouped);
}

PajePlatform::PajePlatform(PajeFile& file, const Platform& platform, const TracingSettings& settings)
    : file_(file), platform_(platform) {
  add_hosts(settings.usage && settings.host_usage);
  add_links(settings.usage && settings.link_usage);
  if (settings.topology) add_topology();
}

void PajePlatform::add_hosts(bool with_usage) {
  const bool old = file_.is_style_of_2013();
  hosts_.type = file_.define_container_type(0, "HOST");
  const PajeAlias speed = file_.define_variable_type(hosts_.type, old ? "power" : "speed", capacity_colour);
  const PajeAlias cores = file_.define_variable_type(hosts_.type, "core_count", capacity_colour);
  if (with_usage) {
    hosts_.used_variable = file_.define_variable_type(hosts_.type, old ? "power_used" : "speed_used", usage_colour);
  }
  hosts_.rates.resize(platform_.hosts().size());
  for (std::uint32_t index = 0; index < platform_.hosts().size(); ++index) {
    const auto host = static_cast<HostId>(index);
    const PajeAlias container = file_.create_container(hosts_.type, 0, platform_.name_of(host));
    if (index == 0) hosts_.first = container;
    file_.event(PajeEvent::set_variable, speed, container, platform_.hosts()[host].speed);
    file_.event(PajeEvent::set_variable, cores, container, static_cast<double>(platform_.hosts()[host].cores));
  }
}

void PajePlatform::add_links(bool with_usage) {
  links_.type = file_.define_container_type(0, "LINK");
  const PajeAlias bandwidth = file_.define_variable_type(links_.type, "bandwidth", capacity_colour);
  const PajeAlias latency = file_.define_variable_type(links_.type, "latency", capacity_colour);
  if (with_usage) links_.used_variable = file_.define_variable_type(links_.type, "bandwidth_used", usage_colour);
  links_.rates.resize(platform_.links().size() - 1);  // the last, the implicit loopback, is no part of the platform
  for (std::uint32_t index = 0; index < links_.rates.size(); ++index) {
    const auto link = static_cast<LinkId>(index);
    const PajeAlias container = file_.create_container(links_.type, 0, platform_.name_of(link));
    if (index == 0) links_.first = container;
    file_.event(PajeEvent::set_variable, bandwidth, container, platform_.links()[link].bandwidth);
    file_.event(PajeEvent::set_variable, latency, container, platform_.links()[link].latency);
  }
}

void PajePlatform::add_topology() {
  std::set<std::pair<PajeAlias, PajeAlias>> neighbours;  // the lower alias first, so a host before its link
  for_sampled_routes(platform_, [&](HostId source, const std::vector<LinkId>& links, HostId destination) {
    PajeAlias previous = container_of(source);
    for (const LinkId link : links) {
      const PajeAlias next = links_.first + index_of(link);
      if (next != previous) neighbours.insert(std::minmax(previous, next));
      previous = next;
    }
    neighbours.emplace(container_of(destination), previous);
  });

  const PajeAlias host_to_link =
      file_.define_link_type(hosts_.type, links_.type, fmt::format("0-HOST{}-LINK{}", hosts_.type, links_.type));
  const PajeAlias link_to_link =
      file_.define_link_type(links_.type, links_.type, fmt::format("0-LINK{0}-LINK{0}", links_.type));
  std::int64_t key = 0;
  for (const auto& [from, to] : neighbours) {
    const PajeAlias type = from < links_.first ? host_to_link : link_to_link;
    file_.sized_event(PajeEvent::start_link, -1, type, 0, "topology", from, key);
    file_.event(PajeEvent::end_link, type, 0, "topology", to, key++);
  }
}

void PajePlatform::set_usage(Resources& resources, std::size_t index, double rate) {
  if (resources.used_variable == 0 || index >= resources.rates.size()) return;
  std::optional<double>& shown = resources.rates[index];
  const double before = shown.value_or(0);
  if (rate == before) return;
  const PajeAlias container = resources.first + static_cast<PajeAlias>(index);
  if (!shown) file_.event(PajeEvent::set_variable, resources.used_variable, container, 0.0);
  if (before > 0) file_.event(PajeEvent::subtract_variable, resources.used_variable, container, before);
  if (rate > 0) file_.event(PajeEvent::add_variable, resources.used_variable, container, rate);
  shown = rate;
}

template <class Id>
void PajePlatform::close(Resources& resources) {
  std::vector<std::pair<std::string, PajeAlias>> by_name;
  for (std::uint32_t index = 0; index < resources.rates.size(); ++index) {
    set_usage(resources, index, 0);
    by_name.emplace_back(platform_.name_of(static_cast<Id>(index)), resources.first + index);
  }
  std::ranges::sort(by_name);
  for (const auto& [name, container] : by_name) file_.destroy_container(resources.type, container);
}

void PajePlatform::close() {
  close<HostId>(hosts_);
  close<LinkId>(links_);
}

}  // namespace mpr
