#include "trace/scan/word_pool.h"

#include <algorithm>

namespace mpr {

WordId WordPool::Cache::intern(WordRole role, std::string_view text) {
  key_.assign(1, static_cast<char>(role)).append(text);
  if (const auto found = known_.find(key_); found != known_.end()) return found->second;
  const std::scoped_lock lock(pool_.mutex_);
  const auto [entry, is_new] = pool_.ids_.try_emplace(key_);
  if (is_new) entry->second = pool_.keys_.add(entry->first);
  known_.emplace(entry->first, entry->second);
  return entry->second;
}

std::vector<WordId> WordPool::all(WordRole wanted) const {
  std::vector<WordId> words;
  for (const auto& [key, word] : ids_) {
    if (role(word) == wanted) words.push_back(word);
  }
  std::ranges::sort(words, {}, [&](WordId word) { return text(word); });
  return words;
}

}  // namespace mpr
