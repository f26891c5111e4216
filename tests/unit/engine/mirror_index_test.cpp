#include "engine/mirror_index.h"

#include <gtest/gtest.h>

namespace mpr {
namespace {

using share::FlowId;

MirrorIndex::Transfer between(std::uint32_t source, std::uint32_t destination, Bytes bytes = 100) {
  return {HostId{source}, HostId{destination}, bytes};
}

TEST(MirrorIndex, GivesEachFlowOnceAndOnlyForItsOwnWayAndSize) {
  MirrorIndex index;
  index.pass_to(0);
  index.add(between(1, 2), FlowId{7});
  index.add(between(1, 2), FlowId{8});
  EXPECT_EQ(index.take(between(2, 1)), none<FlowId>);
  EXPECT_EQ(index.take(between(1, 2, 101)), none<FlowId>);
  EXPECT_EQ(index.take(between(2, 1).mirror()), FlowId{8});
  EXPECT_EQ(index.take(between(1, 2)), FlowId{7});
  EXPECT_EQ(index.take(between(1, 2)), none<FlowId>);
}

TEST(MirrorIndex, ForgetsOnceTimePassesOrFlowsMayHaveStarted) {
  MirrorIndex index;
  index.pass_to(0);
  index.add(between(1, 2), FlowId{7});
  index.pass_to(1);
  EXPECT_EQ(index.take(between(1, 2)), none<FlowId>);
  index.add(between(1, 2), FlowId{8});
  index.end_instant();
  index.pass_to(1);
  EXPECT_EQ(index.take(between(1, 2)), none<FlowId>);
}

TEST(MirrorIndex, LosesNoneAndRevivesNoneAsItGrows) {
  MirrorIndex index;
  index.pass_to(0);
  for (std::uint32_t flow = 0; flow < 3000; ++flow) {
    index.add(between(flow / 50, flow % 50), FlowId{flow});
    if (flow % 3 == 0) index.take(between(flow / 50, flow % 50));
  }
  for (std::uint32_t flow = 0; flow < 3000; ++flow)
    ASSERT_EQ(index.take(between(flow / 50, flow % 50)), flow % 3 == 0 ? none<FlowId> : FlowId{flow});
}

}  // namespace
}  // namespace mpr
