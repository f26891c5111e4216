#include "trace/program.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "trace/mix.h"
#include "trace/scan/quote_lines.h"
#include "trace/write/rank_writer.h"

namespace mpr {

Rank Communicator::position_of(Rank world_rank) const {
  if (sorted_positions.empty()) {
    const auto found = std::ranges::lower_bound(members, world_rank);
    return found != members.end() && *found == world_rank ? static_cast<Rank>(found - members.begin()) : -1;
  }
  const auto member_at = [&](Rank position) { return members[static_cast<std::size_t>(position)]; };
  const auto found = std::ranges::lower_bound(sorted_positions, world_rank, {}, member_at);
  return found != sorted_positions.end() && member_at(*found) == world_rank ? *found : -1;
}

std::optional<Rank> Communicator::index_members() {
  if (std::ranges::adjacent_find(members, std::greater_equal()) == members.end()) return std::nullopt;
  const auto member_at = [&](Rank position) { return members[static_cast<std::size_t>(position)]; };
  sorted_positions.resize(members.size());
  std::iota(sorted_positions.begin(), sorted_positions.end(), 0);
  std::ranges::sort(sorted_positions, {}, member_at);
  const auto twice = std::ranges::adjacent_find(sorted_positions, {}, member_at);
  return twice == sorted_positions.end() ? std::nullopt : std::optional(member_at(*twice));
}

Communicator Communicator::world(Rank rank_count) {
  Communicator comm{.name = "world", .members = std::vector<Rank>(static_cast<std::size_t>(rank_count))};
  std::iota(comm.members.begin(), comm.members.end(), 0);
  return comm;
}

Program::Program(Parts parts) : parts_(std::move(parts)), has_notes_(parts_.has_text || !parts_.site_ids.empty()) {
  std::vector<SyncPoints>& points = parts_.sync_points;
  if (std::ranges::adjacent_find(points, std::not_equal_to(), &SyncPoints::count) != points.end()) points.clear();
}

std::uint64_t Program::digest() const {
  std::uint64_t hash = 0;
  const auto add_all = [&](const auto& values) {
    hash = mix(hash, std::size(values));
    for (const auto value : values) hash = mix(hash, value);
  };
  for (const std::string& name : names()) add_all(name);
  for (const Communicator& comm : communicators()) add_all(comm.members);
  for (const CallSite& site : sites()) {
    add_all(site.function);
    add_all(site.location);
  }
  for (Rank rank = 0; rank < rank_count(); ++rank) {
    // A field that the kind does not use keeps its value from an earlier action of the rank, which is as repeatable.
    for_each_action(*this, rank, [&](const Action& action) {
      hash =
          mix(hash, rank, action.kind, action.mode, action.requests, action.claimed, action.comm, action.slot,
              action.name, std::bit_cast<std::uint64_t>(action.amount), action.collective.kind, action.collective.root);
      for (const Side* side : {&action.send, &action.receive}) {
        hash = mix(hash, side->peer, side->tag, side->count, side->type.id);
        if (!is_collective(action.kind)) continue;
        hash = mix(hash, side->counts.size());
        for (Rank member = 0; member < std::ssize(side->counts); ++member) hash = mix(hash, side->counts[member]);
      }
      if (takes_request_set(action.kind)) add_all(action.slots);
      if (!sites().empty()) hash = mix(hash, site_of(rank, action));
    });
  }
  return hash;
}

SourceLine Program::source_line(Rank rank, std::uint32_t line) const {
  if (line == 0) return {};
  SourceLine where{.file = parts_.files[file_of(rank)], .number = line};
  if (parts_.files_are_text) quote_lines({&where});
  if (!where.text.empty()) return where;
  // A pipe cannot be read again.
  write_rank(*this, rank, TraceForm::extended, [&](std::string_view text, const Action& source) {
    if (source.line == line) where.text = parts_.has_text ? source.text : text;
  });
  return where;
}

}  // namespace mpr
