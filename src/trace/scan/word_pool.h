#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/types.h"

namespace mpr {

/// Its value depends on the timing of threads, so it must never decide an order.
enum class WordId : std::uint32_t {};

enum class WordRole : char {
  other,
  name,         ///< Of a region, a location or an unmodelled call.
  declaration,  ///< All the fields of a comm_create.
};

/// The fields that are not numbers, each stored once.
class WordPool {
 public:
  /// One thread's way in, which takes the lock only for a word that is new to it.
  class Cache {
   public:
    explicit Cache(WordPool& pool) : pool_(pool) {}
    WordId intern(WordRole role, std::string_view text);

   private:
    WordPool& pool_;
    std::unordered_map<std::string_view, WordId> known_;
    std::string key_;
  };

  /// These are for when no thread interns any more.
  std::string_view text(WordId word) const { return keys_[word].substr(1); }
  WordRole role(WordId word) const { return static_cast<WordRole>(keys_[word].front()); }
  std::size_t size() const { return keys_.size(); }
  /// Sorted by their text.
  std::vector<WordId> all(WordRole wanted) const;

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, WordId> ids_;  ///< By the role, followed by the text.
  IdVector<WordId, std::string_view> keys_;
};

}  // namespace mpr
