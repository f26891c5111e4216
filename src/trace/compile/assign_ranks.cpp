#include "trace/compile/assign_ranks.h"

#include <fmt/core.h>

#include <algorithm>

#include "trace/problems.h"
#include "trace/scan/quote_lines.h"

namespace mpr {
namespace {

/// How many ranks the files speak of, counting only those below `limit`.
Rank count_ranks(std::span<const ScannedFile> files, const RankRules& rules, Rank limit) {
  const RankLines* highest = nullptr;
  std::int64_t present = 0;
  Rank count = 0;
  for (Rank index = 0; const ScannedFile& file : files) {
    ++index;
    if (file.ranks.empty() && rules.files_are_listed) count = index;
    for (const RankLines& lines : file.ranks) {
      if (lines.rank >= limit) continue;
      ++present;
      if (highest == nullptr || lines.rank > highest->rank) highest = &lines;
    }
  }
  if (highest == nullptr) return count;
  // One stray number must not make millions of idle ranks.
  constexpr std::int64_t idle_ranks_allowed = 100'000;
  if (highest->rank - present > std::max(present, idle_ranks_allowed)) {
    SourceLine where{files[highest->file].path, highest->first_line};
    quote_lines({&where});
    throw Error(
        {.where = std::move(where),
         .message = fmt::format("this line is for rank {}, but only {} ranks have lines", highest->rank, present),
         .remedy = "number the ranks from 0 without gaps"});
  }
  return std::max(count, highest->rank + 1);
}

Rank highest_rank_in(std::span<const ScannedFile> files) {
  Rank highest = -1;
  for (const ScannedFile& file : files) {
    for (const RankLines& lines : file.ranks) highest = std::max(highest, lines.rank);
  }
  return highest;
}

Rank choose_rank_count(std::span<const ScannedFile> files, const RankRules& rules, Diagnostics& diagnostics) {
  const Rank highest = highest_rank_in(files);
  const Rank wanted = rules.wanted_count.value_or(highest + 1);
  const Rank found = std::max(count_ranks(files, rules, wanted), highest + 1);
  if (wanted > found) {
    diagnostics.error(
        {.message = fmt::format("-np is {}, but the traces hold {} rank{}", wanted, found, found == 1 ? "" : "s"),
         .remedy = "leave -np out, or add the missing traces"});
  }
  return std::min(found, rules.wanted_count.value_or(found));
}

void warn_of_missing_lines(std::span<RankLines* const> ranks, std::span<const ScannedFile> files,
                           const RankRules& rules, Findings& findings) {
  const auto ends_well = [](const RankLines* lines) {
    return lines != nullptr && lines->traits.has(RankTraits::finalize);
  };
  const bool some_end_well = std::ranges::any_of(ranks, ends_well);
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
    const RankLines* const lines = ranks[rank];
    if (lines == nullptr) {
      const bool has_file = rules.files_are_listed && rank < files.size() && files[rank].ranks.empty();
      if (!has_file || !files[rank].failure) findings.add(problems::idle_rank, {has_file ? rank : no_file}, rank);
    } else if (!ends_well(lines) && (some_end_well || lines->traits.has(RankTraits::init))) {
      findings.add(problems::cut_short, {lines->file, lines->last_line, lines->rank}, rank);
    }
  }
}

}  // namespace

std::vector<RankLines*> assign_ranks(std::span<ScannedFile> files, const RankRules& rules, Findings& findings,
                                     Diagnostics& diagnostics) {
  const Rank count = choose_rank_count(files, rules, diagnostics);
  std::vector<RankLines*> ranks(static_cast<std::size_t>(count));
  const auto is_own_file = [&](const RankLines& lines) {
    return rules.files_are_listed && lines.file == static_cast<std::uint32_t>(lines.rank);
  };
  for (std::size_t rank = 0; rank < std::min(ranks.size(), files.size()); ++rank) {
    const auto own = std::ranges::find_if(files[rank].ranks, is_own_file);
    if (own != files[rank].ranks.end()) ranks[rank] = &*own;
  }
  const Rank named = highest_rank_in(files) + 1;
  for (ScannedFile& file : files) {
    for (RankLines& lines : file.ranks) {
      if (lines.rank >= count) {
        if (!rules.surplus_is_normal)
          findings.add(problems::surplus_ranks, lines.first_place(), count, lines.rank, named);
        continue;
      }
      RankLines*& owner = ranks[static_cast<std::size_t>(lines.rank)];
      if (owner == nullptr || owner == &lines) {
        owner = &lines;
      } else if (is_own_file(*owner)) {
        findings.add(problems::foreign_lines, lines.first_place(), lines.rank);
      } else {
        findings.add_pair(problems::rank_in_two_files, lines.first_place(), owner->first_place(), lines.rank);
      }
    }
  }
  warn_of_missing_lines(ranks, files, rules, findings);
  return ranks;
}

}  // namespace mpr
