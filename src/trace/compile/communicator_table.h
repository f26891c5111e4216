#pragma once

#include <string>
#include <unordered_map>

#include "trace/program.h"
#include "trace/scan/word_pool.h"

namespace mpr {

/// The communicators of a set of traces. All members repeat a declaration, which is parsed only once.
class CommunicatorTable {
 public:
  struct Declaration {
    WordId name{};
    CommId comm = CommId::world;
    std::string fault;  ///< Empty if the declaration is sound.
  };

  CommunicatorTable(WordPool& words, Rank rank_count);

  /// Of a word whose role is `declaration`.
  const Declaration& declared_by(WordId word) const { return declarations_.at(word); }
  WordId name_of_world() const { return name_of_world_; }
  const IdVector<CommId, Communicator>& all() const { return communicators_; }
  IdVector<CommId, Communicator> release() { return std::move(communicators_); }

 private:
  std::unordered_map<WordId, Declaration> declarations_;
  IdVector<CommId, Communicator> communicators_;
  WordId name_of_world_;
};

}  // namespace mpr
