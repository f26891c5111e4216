#include "engine/paths.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "support/inline_platform.h"

namespace mpr {
namespace {

/// Holds the paths between all hosts against ones that are each worked out from nothing.
void expect_remembered_paths_are_right(const Platform& platform, const NetworkSettings& settings) {
  Paths remembering(platform, platform.links(), settings);
  // Links that are not the platform's own may change, so no shape is known by its signature.
  const IdVector<LinkId, Link> copy(platform.links().begin(), platform.links().end());
  Paths forgetful(platform, copy, settings);
  const auto hosts = static_cast<std::uint32_t>(platform.hosts().size());
  for (std::uint32_t pair = 0; pair < hosts * hosts; ++pair) {
    const HostId source{pair / hosts};
    const HostId destination{pair % hosts};
    const Path got = remembering.between(source, destination);
    if (pair >= 2000 && pair % 97 != 0) continue;
    forgetful.forget();
    const Path wanted = forgetful.between(source, destination);
    ASSERT_TRUE(std::ranges::equal(got.links, wanted.links)) << pair;
    ASSERT_TRUE(std::ranges::equal(got.shape.weights, wanted.shape.weights)) << pair;
    ASSERT_TRUE(got.shape.has_terms_of(wanted.shape)) << pair;
    ASSERT_EQ(got.shape.shared_count, wanted.shape.shared_count) << pair;
  }
}

/// Six hosts, with routes of random links that differ between the two ways.
Platform tangle(unsigned bandwidths) {
  std::mt19937 random(bandwidths);
  std::string body = "<zone id='z' routing='Full'>";
  for (int host = 0; host < 6; ++host) body += fmt::format("<host id='h{}' speed='1Gf'/>", host);
  for (unsigned link = 0; link < 100; ++link) {
    body += fmt::format("<link id='l{}' bandwidth='{}MBps' latency='1us' sharing_policy='{}'/>", link,
                        1 + link % bandwidths, link % 5 == 4 ? "FATPIPE" : "SHARED");
  }
  for (int pair = 0; pair < 36; ++pair) {
    body += fmt::format("<route src='h{}' dst='h{}' symmetrical='NO'>", pair / 6, pair % 6);
    for (auto hops = 1 + random() % 2; hops > 0; --hops) body += fmt::format("<link_ctn id='l{}'/>", random() % 5);
    body += "</route>";
  }
  return inline_platform(body + "</zone>");
}

TEST(Paths, ShareAShapeOnlyWhereItIsTheSame) {
  for (const unsigned bandwidths : {1, 2, 3, 100}) {
    for (const bool crosstraffic : {true, false}) {
      NetworkSettings settings;
      settings.crosstraffic = crosstraffic;
      expect_remembered_paths_are_right(tangle(bandwidths), settings);
    }
  }
}

TEST(Paths, StayRightWhenTheyOverflowTheCache) {
  expect_remembered_paths_are_right(
      inline_cluster(320, "speed='1Gf' bw='1GBps' lat='1us' topology='FAT_TREE' topo_parameters='2;16,20;1,4;1,1'"),
      NetworkSettings());
}

}  // namespace
}  // namespace mpr
