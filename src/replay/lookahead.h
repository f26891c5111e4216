#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mpi/mailboxes.h"
#include "replay/strand.h"

namespace mpr {

/// Brings into the cache what a strand will need when its computation ends. It has no effect on results.
///
/// Its next calls, their mailboxes and their matches are each found through the one before. So they are fetched in
/// stages, with other work in between.
class Lookahead {
 public:
  /// On a halo exchange it gains nothing at 512 ranks, and a fifth of the time outside the engine at 5,120.
  static constexpr Rank least_ranks = 2000;

  Lookahead(const Program& program, const Pool<StrandId, Strand>& strands, const Mailboxes& mailboxes)
      : program_(program), strands_(strands), mailboxes_(mailboxes) {}

  /// Takes the next stage for the strand that will wake first, which may be none.
  void prepare(StrandId id) {
    if (id != id_) return start(id);
    if (stage_ != Stage::ready) take_stage();
  }

 private:
  enum class Stage : std::uint8_t { calls, mailboxes, matches, ready };
  struct ComingPost {
    Role role;
    Envelope envelope;
  };

  void start(StrandId id);
  void take_stage();
  void read_posts(ActionCursor cursor);

  const Program& program_;
  const Pool<StrandId, Strand>& strands_;
  const Mailboxes& mailboxes_;
  StrandId id_ = none<StrandId>;
  Stage stage_ = Stage::ready;
  std::size_t post_count_ = 0;
  std::array<ComingPost, 16> posts_{};
};

}  // namespace mpr
