#include "platform/xml/grammar.h"

#include <algorithm>
#include <array>

#include "base/nearest_name.h"
#include "base/words.h"

namespace mpr {
namespace {

// The commonest come first.
constexpr auto element_rules = std::to_array<ElementRule>({
    {"link_ctn", Tag::link_ctn, "", "id", "direction"},
    {"route", Tag::route, "link_ctn", "src dst", "symmetrical"},
    {"link", Tag::link, "prop", "id bandwidth", "latency sharing_policy bandwidth_file latency_file state_file",
     "state"},
    {"host", Tag::host, "prop", "id speed", "core pstate coordinates speed_file availability_file state_file",
     "power availability state"},
    {"prop", Tag::prop, "", "id value"},
    {"router", Tag::router, "", "id", "coordinates"},
    {"zone", Tag::zone,
     "route link host router zone cluster cabinet backbone host_link peer zoneRoute bypassRoute bypassZoneRoute prop "
     "trace trace_connect",
     "id", "routing", "", "AS"},
    {"zoneRoute", Tag::zone_route, "link_ctn", "src dst gw_src gw_dst", "symmetrical", "", "ASroute"},
    {"bypassRoute", Tag::bypass_route, "link_ctn", "src dst"},
    {"bypassZoneRoute", Tag::bypass_zone_route, "link_ctn", "src dst gw_src gw_dst", "", "", "bypassASroute"},
    {"cluster", Tag::cluster, "prop", "id prefix suffix radical speed bw lat",
     "core sharing_policy bb_bw bb_lat bb_sharing_policy router_id limiter_link loopback_bw loopback_lat topology "
     "topo_parameters",
     "power availability_file state_file"},
    {"cabinet", Tag::cabinet, "", "id prefix suffix radical speed bw lat", "", "power"},
    {"backbone", Tag::backbone, "", "id bandwidth latency"},
    {"host_link", Tag::host_link, "", "id up down"},
    {"peer", Tag::peer, "", "id speed bw_in bw_out", "lat coordinates speed_file availability_file state_file",
     "power"},
    {"trace", Tag::trace, "", "id", "periodicity file"},
    {"trace_connect", Tag::trace_connect, "", "trace element", "kind"},
    {"platform", Tag::platform, "config zone cluster trace trace_connect", "version"},
    {"config", Tag::config, "prop", "", "id"},
    {"include", Tag::include, "", "file"},
    {.name = "actor", .tag = Tag::actor, .former_name = "process"},
    {"disk"},
    {"gpu"},
    {"model_prop"},
    {"mount"},
    {"mstorage"},
    {"random"},
    {"storage"},
    {"storage_type"},
});

}  // namespace

const ElementRule* find_element_rule(std::string_view name) {
  const auto* found = std::ranges::find_if(element_rules, [&](const ElementRule& rule) {
    return same_ignoring_case(name, rule.name) || same_ignoring_case(name, rule.former_name);
  });
  return found == element_rules.end() ? nullptr : found;
}

bool is_listed(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    if (same_ignoring_case(word, take_word(list))) return true;
  }
  return false;
}

std::string suggest_from(std::string_view word, std::string_view list) {
  NearestName nearest(word);
  std::string all;
  for (list = trimmed(list); !list.empty();) {
    const std::string_view known = take_word(list);
    nearest.offer(known);
    all += (all.empty() ? "the choices are " : ", ") + std::string(known);
  }
  return nearest.remedy(all.empty() ? "remove it" : all);
}

}  // namespace mpr
