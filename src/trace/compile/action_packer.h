#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "trace/compile/statement.h"
#include "trace/program.h"
#include "trace/scan/block_reader.h"

namespace mpr {

/// Writes the actions of one rank after another in the form of packed_action.h.
class ActionPacker {
 public:
  ActionPacker(ActionStore& store, bool has_sites, bool has_text);

  /// `copy` is the statement's own, and spares a line that repeats nearly all the work.
  void add(const Action& action, PackedCopy& copy) {
    if (out_ >= piece_ + piece_bytes) close_piece(packed::jump);
    const std::uint32_t distance = action.line - std::exchange(line_, action.line);
    if (copy.size > 0 && copy.distance == distance) {
      out_ = put_again(out_, action, copy);
    } else {
      copy.distance = distance;
      out_ = put_anew(out_, action, copy);
    }
    if (has_text_) put_text(action.text);
  }

  /// Adds actions that are each on the line after the last, and have no text. Its place stays in a register.
  class Run {
   public:
    explicit Run(ActionPacker& packer) : packer_(packer), out_(packer.out_), limit_(packer.piece_ + piece_bytes) {}

    static bool can_repeat(const PackedCopy& copy) { return copy.size > 0 && copy.distance == 1; }

    bool has_room() const { return out_ < limit_; }
    /// Moves past the packed flops.
    [[gnu::always_inline]] void add_computation(const std::uint8_t*& flops) {
      *out_++ = static_cast<std::uint8_t>(ActionKind::compute);
      packed::copy_amount(flops, out_);
    }
    [[gnu::always_inline]] void repeat(const PackedCopy& copy) { out_ = put_copy(out_, copy); }
    [[gnu::always_inline]] void repeat_in_its_slot(const Action& action, PackedCopy& copy) {
      out_ = copy.size > 0 ? packer_.put_again(out_, action, copy) : packer_.put_anew(out_, action, copy);
    }
    std::uint8_t* position() const { return out_; }
    /// Gives the message that was just added, from `start` on, another count. Moves past that.
    [[gnu::always_inline]] void replace_count(std::uint8_t* start, const PackedCopy& copy, const std::uint8_t*& count) {
      out_ = start + copy.count_offset;
      copy_varint(count, out_);
      const std::size_t site_size = copy.site_size;
      std::memcpy(out_, copy.site.data(), copy.site.size());
      out_ += site_size;
    }
    /// Returns how many actions were added.
    std::uint32_t finish(std::uint32_t last_line) {
      packer_.out_ = out_;
      return last_line - std::exchange(packer_.line_, last_line);
    }

   private:
    ActionPacker& packer_;
    std::uint8_t* out_;
    const std::uint8_t* limit_;
  };

  /// Returns where the rank's actions start.
  const std::uint8_t* finish_rank();

  /// Of an action, whose address is not known until its rank is finished.
  struct Place {
    std::size_t piece;
    std::ptrdiff_t offset;
    std::uint32_t line;  ///< Of the action before.
  };
  /// Of the next action.
  Place place() const { return {store_.pieces.size(), out_ - piece_, line_}; }
  ActionCursor cursor_at(const Place& place, Rank rank) const {
    return {store_.pieces[place.piece].get() + place.offset, place.line, rank};
  }

 private:
  /// Small pieces fit in the memory that the tokens leave as they are consumed, so the two never add up.
  static constexpr std::size_t piece_bytes = 4000;
  /// More than the longest action without its text, a jump, and the slack of varints.
  static constexpr std::size_t piece_margin = 168;

  /// What is packed for the slot and the claim. Very large if there is no slot.
  static std::uint32_t slot_code_of(const Action& action) {
    return 2 * index_of(action.slot) + (action.claimed ? 1 : 0);
  }

  // These return the end of what they put.
  [[gnu::always_inline]] static std::uint8_t* put_copy(std::uint8_t* out, const PackedCopy& copy) {
    const std::uint32_t size = copy.size;
    std::memcpy(out, copy.bytes.data(), copy.bytes.size());
    return out + size;
  }
  [[gnu::always_inline]] std::uint8_t* put_again(std::uint8_t* out, const Action& action, PackedCopy& copy) {
    const std::uint32_t code = slot_code_of(action);
    if ((code | copy.slot_code) >= one_byte_varints) {
      return code == copy.slot_code ? put_copy(out, copy) : put_anew(out, action, copy);
    }
    std::uint8_t* const end = put_copy(out, copy);
    out[1] = one_byte_varint(code);
    return end;
  }
  std::uint8_t* put_anew(std::uint8_t* start, const Action& action, PackedCopy& copy);

  void put_fields(std::uint8_t*& out, const Action& action);
  void put_collective(std::uint8_t*& out, const Action& action);
  void put_collective_side(std::uint8_t*& out, const Side& side, CollectiveKind kind);
  void put_text(std::string_view text);
  void close_piece(std::uint8_t last_head);

  ActionStore& store_;
  bool has_sites_;
  bool has_text_;
  Scratch<std::uint8_t> scratch_;
  std::uint8_t* piece_;
  std::uint8_t* out_;
  std::uint32_t line_ = 0;
  const std::uint8_t* first_piece_ = nullptr;
  std::uint8_t* link_ = nullptr;  ///< Where the piece before wants this one's address.
};

}  // namespace mpr
