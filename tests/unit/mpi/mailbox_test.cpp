#include "mpi/mailbox.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace mpr {
namespace {

Envelope draw_envelope(std::mt19937& random, Role role) {
  const auto below = [&](unsigned count) { return static_cast<std::int32_t>(random() % count); };
  // Sources 32,768 apart have the same mark.
  Envelope envelope{.source = below(6) + 32768 * below(2), .tag = below(4), .comm = static_cast<CommId>(below(2))};
  if (below(8) == 0) return Envelope{.source = envelope.source, .tag = -112};
  if (role == Role::receiver && below(6) == 0) envelope.source = any_source;
  if (role == Role::receiver && below(6) == 0) envelope.tag = any_tag;
  return envelope;
}

/// Runs a mailbox beside plain lists that are searched from the front. It grows long enough to be indexed, and drains.
void expect_oldest_matches_always(unsigned seed) {
  std::mt19937 random(seed);
  Messages messages;
  Mailbox mailbox;
  std::array<std::vector<MessageId>, 2> plain;
  for (int step = 0; step < 6000; ++step) {
    const auto role = static_cast<Role>(random() % 2);
    std::vector<MessageId>& posts = plain[index_of(role)];
    ASSERT_EQ(mailbox.posts_of(role), posts);
    if (random() % 20 < (step % 2000 < 400 ? 16U : 1U)) {
      const MessageId id = posts.emplace_back(messages.open());
      messages[id].post.envelope = draw_envelope(random, role);
      mailbox.push(role, messages[id].post.envelope, id);
      continue;
    }
    const Envelope other = draw_envelope(random, role == Role::sender ? Role::receiver : Role::sender);
    const auto fits = [&](MessageId id) {
      const Envelope& queued = messages[id].post.envelope;
      return role == Role::sender ? other.accepts(queued) : queued.accepts(other);
    };
    const auto oldest = std::ranges::find_if(posts, fits);
    const Mailbox::Position found = mailbox.find(messages, role, other);
    ASSERT_EQ(mailbox.at(role, found), oldest == posts.end() ? none<MessageId> : *oldest);
    if (oldest == posts.end()) continue;
    const auto second = std::find_if(oldest + 1, posts.end(), fits);
    ASSERT_EQ(mailbox.at(role, mailbox.find(messages, role, other, found + 1)),
              second == posts.end() ? none<MessageId> : *second);
    ASSERT_EQ(mailbox.take(role, mailbox.find(messages, role, other)), *oldest);
    posts.erase(oldest);
  }
}

TEST(Mailbox, FindsTheOldestMatchAndTheNext) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    expect_oldest_matches_always(seed);
  }
}

TEST(Envelope, AnyTagLeavesCollectivesAlone) {
  const Envelope wildcard{.source = any_source, .tag = any_tag};
  EXPECT_TRUE(wildcard.accepts({.source = 3, .tag = 0}));
  EXPECT_FALSE(wildcard.accepts({.source = 3, .tag = -112}));
  EXPECT_FALSE(wildcard.accepts({.source = 3, .tag = 0, .comm = CommId{1}}));
}

}  // namespace
}  // namespace mpr
