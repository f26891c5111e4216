#include "replay/deadlock.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>

namespace mpr {
namespace {

constexpr std::size_t most_ranks_shown = 6;

Rank poster_of(const OpenPost& message) {
  return message.sent ? message.post.envelope.source : message.post.envelope.destination;
}

Rank partner_of(const OpenPost& message) {
  return message.sent ? message.post.envelope.destination : message.post.envelope.source;
}

std::string tag_text(std::int32_t tag) { return tag == any_tag ? "any tag" : fmt::format("tag {}", tag); }
std::string rank_text(Rank rank) { return rank == any_source ? "any rank" : fmt::format("rank {}", rank); }

/// Ranks of which each waits for the next. It ends at one that waits for nobody in particular, or closes on itself.
struct Chain {
  std::vector<Rank> ranks;
  bool is_cycle = false;
};

Chain follow_waits(const Standstill& standstill) {
  const auto& ranks = standstill.ranks;
  Chain chain;
  std::vector<bool> seen(ranks.size());
  auto rank = static_cast<Rank>(std::ranges::find(ranks, false, &Standstill::StoppedRank::ended) - ranks.begin());
  while (!seen[rank]) {
    seen[rank] = true;
    chain.ranks.push_back(rank);
    const std::optional<OpenPost>& post = ranks[rank].waits_for;
    if (ranks[rank].ended || !post || partner_of(*post) == any_source) return chain;
    rank = partner_of(*post);
  }
  chain.ranks.erase(chain.ranks.begin(), std::ranges::find(chain.ranks, rank));
  chain.is_cycle = true;
  return chain;
}

std::string state_of(Rank rank, const Standstill::StoppedRank& stopped) {
  if (stopped.ended) return fmt::format("rank {} has ended, after this line", rank);
  if (!stopped.waits_for) return fmt::format("rank {} waits here", rank);
  const OpenPost& message = *stopped.waits_for;
  const Envelope& envelope = message.post.envelope;
  const std::string partner = rank_text(partner_of(message));
  const std::string posted =
      message.post.line == stopped.line ? "" : fmt::format(" (posted at line {})", message.post.line);
  if (envelope.is_internal()) return fmt::format("rank {} waits for {} in a collective{}", rank, partner, posted);
  if (message.sent) {
    return fmt::format("rank {} waits for {} to receive its {} bytes with {}{}", rank, partner, message.post.bytes,
                       tag_text(envelope.tag), posted);
  }
  return fmt::format("rank {} waits for a message from {} with {}{}", rank, partner, tag_text(envelope.tag), posted);
}

/// Says how a send and a receive differ, if they do so in one field alone.
std::optional<std::string> sole_difference(const Program& program, const Envelope& sent, const Envelope& wanted) {
  if (sent.is_internal() || wanted.is_internal()) return std::nullopt;
  const bool source = wanted.source != any_source && wanted.source != sent.source;
  const bool destination = wanted.destination != sent.destination;
  const bool tag = wanted.tag != any_tag && wanted.tag != sent.tag;
  const bool comm = wanted.comm != sent.comm;
  if (std::ranges::count(std::initializer_list<bool>{source, destination, tag, comm}, true) != 1) return std::nullopt;
  if (tag) {
    return fmt::format("rank {} sends tag {}, rank {} expects tag {}", sent.source, sent.tag, wanted.destination,
                       wanted.tag);
  }
  if (comm) {
    return fmt::format("rank {} sends on communicator '{}', rank {} expects it on '{}'", sent.source,
                       program.communicators()[sent.comm].name, wanted.destination,
                       program.communicators()[wanted.comm].name);
  }
  if (source) {
    return fmt::format("rank {} sends to rank {}, which expects the message from rank {}", sent.source,
                       sent.destination, wanted.source);
  }
  return fmt::format("rank {} sends to rank {}, but it is rank {} that expects the message", sent.source,
                     sent.destination, wanted.destination);
}

std::optional<Note> near_miss_of(const Program& program, const OpenPost& awaited, std::span<const OpenPost> unmatched,
                                 bool same_pair_only) {
  for (const OpenPost& other : unmatched) {
    const bool same_pair = poster_of(other) == partner_of(awaited) && partner_of(other) == poster_of(awaited);
    if (other.sent == awaited.sent || (same_pair_only && !same_pair)) continue;
    const Envelope& sent = (other.sent ? other : awaited).post.envelope;
    const Envelope& wanted = (other.sent ? awaited : other).post.envelope;
    if (const auto difference = sole_difference(program, sent, wanted)) {
      return Note{program.source_line(poster_of(other), other.post.line), "near miss: " + *difference};
    }
  }
  return std::nullopt;
}

/// The post that nearly matches one of those awaited. One between the same two ranks is the likeliest slip.
std::optional<Note> find_near_miss(const Program& program, const Standstill& standstill,
                                   const std::vector<Rank>& shown) {
  for (const bool same_pair_only : {true, false}) {
    for (const Rank rank : shown) {
      const std::optional<OpenPost>& awaited = standstill.ranks[rank].waits_for;
      if (!awaited) continue;
      if (auto note = near_miss_of(program, *awaited, standstill.unmatched, same_pair_only)) return note;
    }
  }
  return std::nullopt;
}

std::string remedy_for(const Standstill& standstill, const Chain& chain) {
  const auto is_sending = [&](Rank rank) {
    const std::optional<OpenPost>& post = standstill.ranks[rank].waits_for;
    return post && post->sent;
  };
  if (!chain.is_cycle) return "look for a missing send or receive, or for a trace that was cut short";
  if (!std::ranges::all_of(chain.ranks, is_sending)) return "reorder these calls, or make one of them non-blocking";
  return "these sends each wait for their receive: post a receive first, use isend, or raise "
         "smpi/send-is-detached-thresh "
         "if the real MPI buffered them";
}

}  // namespace

Diagnostic describe_deadlock(const Program& program, const Standstill& standstill) {
  const Chain chain = follow_waits(standstill);
  // The end of a chain is where the fault is.
  const std::size_t hidden = chain.ranks.size() - std::min(chain.ranks.size(), most_ranks_shown);
  const std::vector shown(chain.ranks.begin() + static_cast<std::ptrdiff_t>(hidden), chain.ranks.end());

  const auto blocked = std::ranges::count(standstill.ranks, false, &Standstill::StoppedRank::ended);
  Diagnostic fault{.message = fmt::format("deadlock at {:.6f} s: {} of {} ranks can never go on", standstill.now,
                                          blocked, standstill.ranks.size())};
  if (chain.is_cycle && chain.ranks.size() > 1)
    fault.message += fmt::format(", and {} wait in a cycle", chain.ranks.size());
  if (hidden > 0) {
    fault.notes.push_back({.message = fmt::format("rank {} waits for rank {}, through {} more", chain.ranks.front(),
                                                  shown.front(), hidden - 1)});
  }
  for (const Rank rank : shown) {
    fault.notes.push_back(
        {program.source_line(rank, standstill.ranks[rank].line), state_of(rank, standstill.ranks[rank])});
  }
  const std::optional<Note> near_miss = find_near_miss(program, standstill, shown);
  if (near_miss) fault.notes.push_back(*near_miss);
  fault.remedy =
      near_miss ? "if the near miss was meant to match, make its two lines agree" : remedy_for(standstill, chain);
  return fault;
}

std::optional<Diagnostic> describe_unreceived(const Program& program, const std::vector<OpenPost>& unmatched) {
  const Post* first = nullptr;
  std::size_t count = 0;
  const auto place = [](const Post& post) { return std::pair(post.envelope.source, post.line); };
  for (const OpenPost& message : unmatched) {
    if (!message.sent) continue;
    ++count;
    if (first == nullptr || place(message.post) < place(*first)) first = &message.post;
  }
  if (first == nullptr) return std::nullopt;
  const Envelope& envelope = first->envelope;
  return Diagnostic{
      .where = program.source_line(envelope.source, first->line),
      .message = fmt::format("rank {} never receives this message from rank {}{}", envelope.destination,
                             envelope.source, count > 1 ? fmt::format(" ({} such messages in all)", count) : ""),
      .remedy = "look for a missing receive, or a trace that was cut short: the time may be too low",
      .severity = Severity::warning};
}

}  // namespace mpr
