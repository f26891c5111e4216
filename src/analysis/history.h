#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/operations.h"
#include "analysis/regions.h"
#include "base/types.h"

namespace mpr {

/// A stretch of one rank's time, from the end of its previous span. Never empty.
///
/// Its end was decided by what `cause` had done at `caused`: for a message, the post that started its flow; for a
/// computation or an overhead, the rank's own previous span. The critical path follows these links.
struct Span {
  Seconds end = 0;
  Seconds caused = 0;
  Rank cause = 0;
  /// The rank to blame if another is kept waiting for what this one does next.
  Rank culprit = 0;
  float wait = 0;  ///< Seconds at its start; the rest of a span that is not computing is transferring.
  std::uint32_t region : 24 = 0;
  std::uint32_t operation : 7 = 0;
  std::uint32_t computing : 1 = 0;
};
static_assert(sizeof(Span) == 32, "spans are most of a report's memory");

/// A message of a collective. Where collectives run in the background, it can set off others unseen by the rank.
struct Relay {
  Seconds departed = 0;
  Seconds arrived = 0;
  Rank source = 0;
  Rank destination = 0;
  Rank cause = 0;  ///< The one of the two whose post started the flow.
};

/// What the ranks did when, as far as the critical path and the timeline need it.
struct History {
  std::vector<std::vector<Span>> spans;  ///< By rank.
  std::vector<Relay> relays;             ///< By arrival. Empty for a program without non-blocking collectives.
};

/// How many of `spans` have ended by `date`. It takes longer the more have not, so it suits recent dates.
inline std::size_t count_ended_by(std::span<const Span> spans, Seconds date) {
  std::size_t first = spans.size();
  for (std::size_t step = 1; first > 0 && spans[first - 1].end > date; step *= 2) first -= std::min(step, first);
  const auto later = std::ranges::upper_bound(spans.subspan(first), date, {}, &Span::end);
  return static_cast<std::size_t>(later - spans.begin());
}

}  // namespace mpr
