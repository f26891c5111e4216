#include "mpi/match_queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace mpr {
namespace {

/// Runs a queue beside a plain list that is searched from the front. It grows long enough to be indexed, and drains.
void expect_oldest_match_always(bool holds_sends, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&](bool as_send) {
    const auto below = [&](unsigned count) { return static_cast<std::int32_t>(random() % count); };
    Envelope envelope{.source = below(12), .tag = below(4), .comm = static_cast<CommId>(below(2))};
    if (below(8) == 0) return Envelope{.source = envelope.source, .tag = -112};
    if (!as_send && below(6) == 0) envelope.source = any_source;
    if (!as_send && below(6) == 0) envelope.tag = any_tag;
    return envelope;
  };

  MessagePool messages;
  MatchQueue queue;
  std::vector<MessageId> plain;
  for (std::uint64_t step = 1; step <= 3000; ++step) {
    const bool growing = step % 1000 < 300;
    if (random() % 10 < (growing ? 8U : 1U)) {
      plain.push_back(messages.add({.post = {.envelope = draw(holds_sends)}, .sent = holds_sends}));
      queue.push(messages, plain.back(), step);
      continue;
    }
    const Envelope other = draw(!holds_sends);
    const auto oldest = std::ranges::find_if(plain, [&](MessageId id) {
      const Envelope& queued = messages[id].post.envelope;
      return holds_sends ? other.accepts(queued) : queued.accepts(other);
    });
    ASSERT_EQ(queue.find(messages, other), oldest == plain.end() ? none<MessageId> : *oldest) << "seed " << seed;
    if (oldest == plain.end()) continue;
    queue.erase(messages, *oldest);
    messages.release(*oldest);
    plain.erase(oldest);
  }
}

TEST(MatchQueue, FindsTheOldestSend) {
  for (unsigned seed = 0; seed < 10; ++seed) expect_oldest_match_always(true, seed);
}

TEST(MatchQueue, FindsTheOldestReceive) {
  for (unsigned seed = 0; seed < 10; ++seed) expect_oldest_match_always(false, seed);
}

TEST(Envelope, AnyTagLeavesCollectivesAlone) {
  const Envelope wildcard{.source = any_source, .tag = any_tag};
  EXPECT_TRUE(wildcard.accepts({.source = 3, .tag = 0}));
  EXPECT_FALSE(wildcard.accepts({.source = 3, .tag = -112}));
  EXPECT_FALSE(wildcard.accepts({.source = 3, .tag = 0, .comm = CommId{1}}));
}

}  // namespace
}  // namespace mpr
