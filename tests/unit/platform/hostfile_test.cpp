#include "platform/hostfile.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"
#include "unit/platform/platform_probes.h"

namespace mpr {
namespace {

std::string host_names(const Platform& platform, const std::vector<HostId>& hosts) {
  std::string names;
  for (const HostId host : hosts) names += (names.empty() ? "" : " ") + platform.name_of(host);
  return names;
}

std::string slots_of(std::string_view text, const Platform& platform = inline_cluster(3)) {
  const ScratchFolder folder;
  Diagnostics diagnostics;
  return host_names(platform, read_hostfile(folder.write("hosts", text), platform, diagnostics));
}

TEST(Hostfile, TakesEveryUsualForm) {
  EXPECT_EQ(slots_of("n1\nn0\nn1"), "n1 n0 n1");
  EXPECT_EQ(slots_of("\xef\xbb\xbf# nodes\r\n\r\n  n0 \t# first\r\nN2\r\n \t"), "n0 n2");
  EXPECT_EQ(slots_of("n0:2\nn1:0\nn2 : 1 ifhn=10.0.0.3 binding=user:0,2\n"), "n0 n0 n2");
  EXPECT_EQ(slots_of("n0 slots=2 max_slots=4\nme@n1 SLOTS = 1\nn2 max-slots=2\n"), "n0 n0 n1 n2 n2");
  EXPECT_EQ(slots_of("n2 n0:2 n1\n"), "n2 n0 n0 n1");
  EXPECT_EQ(slots_of("n2,n0:2, n1 slots=1,max_slots=2,\n"), "n2 n0 n0 n1");
  EXPECT_EQ(slots_of("n0:2:ifhn=10.0.0.3\n\xef\xbb\xbfn1 ncpus=2\n"), "n0 n0 n1 n1");
}

TEST(Hostfile, PrefersTheNameAsItStands) {
  const Platform platform = inline_platform(zone_xml("Z", "Full", hosts_xml("aA") + "<host id='a:2 #1' speed='1f'/>"));
  EXPECT_EQ(slots_of("A\na:2 #1\na:2\n", platform), "A a:2 #1 a a");
}

TEST(Hostfile, NamesFaults) {
  const auto fault = [](std::string_view text) { return fault_of([&] { slots_of(text); }); };
  EXPECT_EQ(fault("n0\nm1\n"), "2: the platform has no host 'm1'; did you mean 'n1'?");
  EXPECT_EQ(fault("localhost"), "1: the platform has no host 'localhost'; its hosts run from 'n0' to 'n2'");
  EXPECT_EQ(fault("n1.site.org"), "1: the platform has no host 'n1.site.org'; did you mean 'n1'?");
  EXPECT_TRUE(fault("n0 4").ends_with("write HOST:4 or HOST slots=4"));
  EXPECT_TRUE(fault("n[0-2]").ends_with("as `scontrol show hostnames` does"));
  EXPECT_EQ(fault("n0 slot=2"), "1: unknown option 'slot'; did you mean 'slots'?");
  EXPECT_EQ(fault("n0:-1"), "1: '-1' is not a number of slots; write a whole number, such as 4");
  EXPECT_TRUE(fault("slots=2").starts_with("1: the line does not start with a host"));
  EXPECT_TRUE(fault("n0:4000000000").starts_with("1: the hostfile offers more than 67108864 slots"));
  EXPECT_TRUE(fault("# none\nn0:0\n").starts_with("0: the hostfile offers no host"));
}

TEST(Hostfile, ListsTheFirstFaultsAndCountsTheRest) {
  const ScratchFolder folder;
  std::string text;
  for (int line = 0; line < 25; ++line) text += "nowhere\n";
  Diagnostics diagnostics(Diagnostics::OnError::keep_going);
  EXPECT_EQ(read_hostfile(folder.write("hosts", text), inline_cluster(1), diagnostics).size(), 1);
  ASSERT_EQ(diagnostics.all().size(), 11);
  EXPECT_EQ(diagnostics.all().back().message, "15 more lines are wrong");
}

TEST(Hostfile, DefaultsToByteOrderButIn2013) {
  const Platform cluster = inline_cluster(11);
  EXPECT_EQ(host_names(cluster, default_hostfile(cluster, {})), "n0 n1 n10 n2 n3 n4 n5 n6 n7 n8 n9");
  const Platform listed = inline_platform(zone_xml("Z", "Full", hosts_xml("bCa")));
  EXPECT_EQ(host_names(listed, default_hostfile(listed, {})), "C a b");
  EXPECT_EQ(host_names(listed, default_hostfile(listed, {.rules_of_2013 = true})), "b C a");
}

}  // namespace
}  // namespace mpr
