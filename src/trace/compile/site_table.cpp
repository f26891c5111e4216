#include "trace/compile/site_table.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace mpr {
namespace {

/// The last name of each site of each rank, by rank and number.
std::vector<SiteName> final_names(std::span<const ScannedFile> files, std::span<RankLines* const> ranks) {
  std::vector<SiteName> names;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    const auto is_own = [&](const SiteName& name) {
      const auto rank = static_cast<std::size_t>(name.rank);
      return rank < ranks.size() && ranks[rank] != nullptr && ranks[rank]->file == file;
    };
    std::copy_if(files[file].site_names.rbegin(), files[file].site_names.rend(), std::back_inserter(names), is_own);
  }
  const auto key = [](const SiteName& name) { return std::pair(name.rank, name.number); };
  std::ranges::stable_sort(names, {}, key);
  names.erase(std::ranges::unique(names, {}, key).begin(), names.end());
  return names;
}

}  // namespace

SiteTable::SiteTable(std::span<const ScannedFile> files, std::span<RankLines* const> ranks, const WordPool& words)
    : is_in_use_(
          std::ranges::any_of(files, [](const ScannedFile& file) { return file.clues.has(Clue::sites_header); })) {
  if (!is_in_use_) return;
  const std::vector<SiteName> names = final_names(files, ranks);
  // Each rank names the same sites, so only the distinct ones are compared as text.
  std::map<std::pair<WordId, WordId>, const std::uint32_t*> code_of_words;
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> codes{{{"", ""}, 0}};
  for (const SiteName& name : names) {
    const std::uint32_t*& code = code_of_words[{name.function, name.location}];
    if (code == nullptr) code = &codes[{words.text(name.function), words.text(name.location)}];
  }
  for (auto& [site, code] : codes) {
    code = nameless + static_cast<std::uint32_t>(sites_.size());
    sites_.push_back({std::string(site.first), std::string(site.second)});
  }
  entries_.reserve(names.size());
  for (const SiteName& name : names)
    entries_.push_back({name.rank, name.number, *code_of_words[{name.function, name.location}]});
}

SiteTable::OfRank SiteTable::of_rank(Rank rank) const {
  return OfRank(std::ranges::equal_range(entries_, rank, {}, &Entry::rank));
}

std::uint32_t SiteTable::OfRank::search(std::uint32_t number) const {
  const auto found = std::ranges::lower_bound(entries_, number, {}, &Entry::number);
  return found != entries_.end() && found->number == number ? found->code : nameless;
}

void SiteTable::fill(Program::Parts& parts, bool nameless_is_used) const {
  if (!is_in_use_) return;
  parts.site_ids = {none<SiteId>, nameless_is_used ? parts.sites.add(sites_.front()) : none<SiteId>};
  for (const CallSite& site : std::span(sites_).subspan(1)) parts.site_ids.push_back(parts.sites.add(site));
}

}  // namespace mpr
