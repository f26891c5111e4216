#include <gtest/gtest.h>

#include <thread>

#include "platform/cluster/radix.h"
#include "unit/platform/platform_probes.h"

namespace mpr {
namespace {

const PlatformSettings settings_of_2013{.rules_of_2013 = true};

Platform shaped_cluster(int hosts, const std::string& attributes) {
  return inline_cluster(hosts, "speed='1Gf' bw='1GBps' lat='1us' " + attributes);
}

TEST(FullZone, MirrorsRoutesAndLoopsBack) {
  const std::string xml =
      zone_xml("Z", "Full",
               hosts_xml("abc") + links_xml("1") +
                   "<link id='s' bandwidth='1GBps' sharing_policy='SPLITDUPLEX'/>"
                   "<route src='a' dst='b'><link_ctn id='1'/><link_ctn id='s' direction='UP'/></route>");
  const Platform platform = inline_platform(xml, {.loopback_bandwidth = 7, .loopback_latency = 3});
  EXPECT_EQ(route_names(platform, "a", "b"), "1 s_UP");
  EXPECT_EQ(route_names(platform, "b", "a"), "s_DOWN 1");
  EXPECT_EQ(route_names(platform, "a", "c"), "");
  EXPECT_EQ(route_names(platform, "c", "c"), "__loopback__");
  EXPECT_EQ(platform.links().back().bandwidth, 7);
  EXPECT_EQ(platform.links().back().latency, 3);
  EXPECT_TRUE(platform.links().back().fatpipe);
  EXPECT_EQ(route_names(inline_platform(xml, settings_of_2013), "b", "a"), "s_UP 1");
}

TEST(ShortestPaths, CountLinksAndBreakTiesEachInItsOwnWay) {
  // Two paths of two links join a and d: by b, declared first, and by c, routed first.
  const std::string square = hosts_xml("abcde") + links_xml("12345") + route_xml("ac", "1") + route_xml("cd", "2") +
                             route_xml("ab", "3") + route_xml("bd", "4") + route_xml("ad", "555");
  EXPECT_EQ(route_names(inline_platform(zone_xml("Z", "Floyd", square)), "a", "d"), "3 4");
  const Platform dijkstra = inline_platform(zone_xml("Z", "Dijkstra", square));
  EXPECT_EQ(route_names(dijkstra, "a", "d"), "1 2");
  EXPECT_EQ(route_names(dijkstra, "e", "e"), "__loopback__");
  EXPECT_EQ(fault_of([&] { route_names(dijkstra, "a", "e"); }),
            "2: zone 'Z' has no route from 'a' to 'e'; declare routes that join them");
}

TEST(ShortestPaths, ServeManyThreadsAtOnce) {
  const Platform platform = inline_platform(zone_xml(
      "Z", "Floyd",
      hosts_xml("abcd") + links_xml("123") + route_xml("ab", "1") + route_xml("bc", "2") + route_xml("cd", "3")));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(route_names(platform, "a", "d"), "1 2 3"); });
}

std::string three_zones() {
  return zone_xml("A", "Full", hosts_xml("ab") + links_xml("1") + route_xml("ab", "1")) +
         zone_xml("B", "Full", hosts_xml("cd") + links_xml("2") + route_xml("cd", "2")) +
         zone_xml("C", "None", hosts_xml("e")) + links_xml("345") + route_xml("ABbc", "3", "zoneRoute") +
         route_xml("BCde", "4", "zoneRoute");
}

TEST(NestedZones, JoinAtGateways) {
  for (const char* routing : {"Floyd", "Dijkstra"}) {
    const Platform platform = inline_platform(zone_xml("Z", routing, three_zones()));
    EXPECT_EQ(route_names(platform, "a", "e"), "1 3 2 4");
    EXPECT_EQ(route_names(platform, "e", "b"), "4 2 3");
  }
  const Platform full = inline_platform(zone_xml("Z", "Full", three_zones()));
  EXPECT_EQ(fault_of([&] { route_names(full, "a", "e"); }),
            "2: zone 'Z' has no route from 'a' to 'e', that is from zone 'A' to zone 'C'; "
            "declare a <zoneRoute> between the two zones");
  EXPECT_TRUE(fault_of([&] { route_names(full, "e", "e"); }).starts_with("2: zone 'C' has no route"));
}

TEST(NestedZones, TakeABypassOneWay) {
  const Platform platform =
      inline_platform(zone_xml("Z", "Full", three_zones() + route_xml("ABad", "5", "bypassZoneRoute")));
  EXPECT_EQ(route_names(platform, "b", "c"), "1 5 2");
  EXPECT_EQ(route_names(platform, "a", "c"), "__loopback__ 5 2");
  EXPECT_EQ(route_names(platform, "c", "b"), "3");
}

TEST(NestedZones, RefuseBypassesThatLeadInACircle) {
  const Platform platform =
      inline_platform(zone_xml("Z", "Full", three_zones() + route_xml("ABdd", "5", "bypassZoneRoute")));
  EXPECT_NE(fault_of([&] { route_names(platform, "a", "c"); }).find("in a circle"), std::string::npos);
}

TEST(ClusterZone, CrossesEachLinkOnceButIn2013) {
  const std::string xml =
      zone_xml("Z", "Cluster",
               hosts_xml("a") + links_xml("1") +
                   "<host_link id='a' up='1' down='1'/><backbone id='bb' bandwidth='1GBps' latency='0'/>"
                   "<cabinet id='k' prefix='n' suffix='' radical='7-8' speed='1f' bw='1Bps' lat='0'/>");
  EXPECT_EQ(route_names(inline_platform(xml), "a", "n8"), "1 bb link_n8_DOWN");
  EXPECT_EQ(route_names(inline_platform(xml), "a", "a"), "1 bb");
  EXPECT_EQ(route_names(inline_platform(xml, settings_of_2013), "a", "a"), "1 bb 1");
}

TEST(VivaldiZone, AddsTheDistance) {
  const std::string xml =
      zone_xml("Z", "Vivaldi",
               "<peer id='p' coordinates='0 0 1' speed='1f' bw_in='1Bps' bw_out='2Bps' lat='1s'/>"
               "<peer id='q' coordinates='3 4 -2' speed='1f' bw_in='1Bps' bw_out='2Bps' lat='1s'/>");
  const Platform today = inline_platform(xml);
  const Platform then = inline_platform(xml, settings_of_2013);
  EXPECT_EQ(route_names(today, "p", "q"), "link_p_UP link_q_DOWN");
  EXPECT_EQ(route_names(then, "peer_p", "peer_q"), "link_p_UP link_q_DOWN");
  EXPECT_EQ(today.links().front().bandwidth, 2);
  EXPECT_EQ(today.links().front().latency, 0);
  EXPECT_EQ(then.links().front().latency, 1);
  Route route;
  for (const Platform* platform : {&today, &then}) {
    platform->find_route(HostId{0}, HostId{1}, route);
    EXPECT_EQ(route.extra_latency, 0.008);
  }
  today.scaled({.latency = 2}).find_route(HostId{0}, HostId{1}, route);
  EXPECT_EQ(route.extra_latency, 0.016);
}

TEST(FlatCluster, HasLimitersABackboneAndLoopbacks) {
  const Platform platform = shaped_cluster(3, "bb_bw='2GBps' limiter_link='1GBps'");
  EXPECT_EQ(route_names(platform, "n0", "n2"),
            "c_link_0_limiter c_link_0_UP c_backbone c_link_2_DOWN c_link_2_limiter");
  EXPECT_EQ(route_names(platform, "n1", "n1"), "c_link_1_limiter c_link_1_UP c_backbone c_link_1_DOWN");
  EXPECT_EQ(route_names(shaped_cluster(3, "loopback_bw='1GBps'"), "n1", "n1"), "c_link_1_loopback");
}

TEST(FlatCluster, HonoursFatpipeAndRepeatsOnlyIn2013) {
  const std::string xml =
      "<cluster id='c' prefix='n' suffix='' radical='0' speed='1f' bw='1Bps' lat='0' sharing_policy='FATPIPE'/>";
  EXPECT_FALSE(inline_platform(xml).links().front().fatpipe);
  EXPECT_EQ(route_names(inline_platform(xml), "n0", "n0"), "c_link_0");
  EXPECT_TRUE(inline_platform(xml, settings_of_2013).links().front().fatpipe);
  EXPECT_EQ(route_names(inline_platform(xml, settings_of_2013), "n0", "n0"), "c_link_0 c_link_0");
}

TEST(TorusCluster, GoesTheShorterWayOneDimensionAtATime) {
  const Platform platform = shaped_cluster(12, "topology='TORUS' topo_parameters='4,3'");
  EXPECT_EQ(route_names(platform, "n0", "n9"), "c_link_from_0_to_1_UP c_link_from_9_to_1_DOWN");
  EXPECT_EQ(route_names(platform, "n3", "n1"), "c_link_from_3_to_0_UP c_link_from_0_to_1_UP");
  EXPECT_EQ(route_names(platform, "n2", "n0"), "c_link_from_1_to_2_DOWN c_link_from_0_to_1_DOWN");
  EXPECT_EQ(route_names(platform, "n5", "n5"), "__loopback__");
}

TEST(FatTreeCluster, ClimbsByTheDestination) {
  // Leaves are 7 and 6, spines 5 and 4.
  const Platform platform = shaped_cluster(4, "topology='FAT_TREE' topo_parameters='2;2,2;1,2;1,1'");
  EXPECT_EQ(route_names(platform, "n0", "n1"), "link_from_0_7_0_UP link_from_1_7_1_DOWN");
  EXPECT_EQ(route_names(platform, "n0", "n3"),
            "link_from_0_7_0_UP link_from_7_4_5_UP link_from_6_4_7_DOWN link_from_3_6_3_DOWN");
}

TEST(DragonflyCluster, ReachesGroupsBeyondTheRoutersOfAChassis) {
  const Platform platform =
      shaped_cluster(12, "topology='DRAGONFLY' topo_parameters='3,4;2,1;2,1;1' sharing_policy='SHARED'");
  EXPECT_EQ(route_names(platform, "n0", "n8"),
            "local_link_from_router_0_to_node_0_0 black_link_in_group_0_between_chassis_0_and_1_blade_0_18 "
            "blue_link_between_group_0_and_2_routers_2_and_8_25 local_link_from_router_8_to_node_0_8");
  EXPECT_EQ(platform.links()[LinkId{25}].bandwidth, 4e9);
}

TEST(LargeCluster, NamesAndRoutesItsLastHost) {
  const Platform platform =
      shaped_cluster(1 << 20, "topology='TORUS' topo_parameters='1048576' sharing_policy='SHARED'");
  EXPECT_EQ(platform.find_host("n1048575"), HostId{1048575});
  EXPECT_EQ(route_names(platform, "n1048575", "n0"), "c_link_from_1048575_to_0");
}

TEST(DefaultPlatform, CrossesTheLinksOfBothHosts) {
  const Platform platform = default_platform(3);
  EXPECT_EQ(route_names(platform, "host3", "host1"), "link3 link1");
  EXPECT_EQ(route_names(platform, "host2", "host2"), "loop2");
  EXPECT_EQ(platform.hosts().front().speed, 100);
  EXPECT_EQ(platform.links().front().bandwidth, 27262976);
}

TEST(RadixDivision, IsExactAtTheEdges) {
  for (const std::uint32_t divisor : {1U, 2U, 3U, 7U, 641U, 65536U, 0x7fffffffU}) {
    const std::uint32_t last_multiple = 0x7fffffffU / divisor * divisor;
    for (const std::uint32_t number : {0U, divisor - 1, divisor, last_multiple - 1, last_multiple, 0x7fffffffU}) {
      EXPECT_EQ(number / Radix(divisor), number / divisor);
      EXPECT_EQ(number % Radix(divisor), number % divisor);
    }
  }
}

}  // namespace
}  // namespace mpr
