#pragma once

#include <cstdint>

#include "trace/compile/statement.h"
#include "trace/program.h"
#include "trace/scan/block_reader.h"

namespace mpr {

/// Writes the actions of one rank after another in the form of packed_action.h.
class ActionPacker {
 public:
  ActionPacker(ActionStore& store, bool has_text);

  /// `fields` is the statement's own, and spares a line that repeats most of the work.
  void add(const Action& action, PackedFields& fields);
  /// Returns where the rank's actions start.
  const std::uint8_t* finish_rank();

 private:
  std::uint8_t* put_new_fields(std::uint8_t* out, const Action& action, PackedFields& copy);
  void put_fields(std::uint8_t*& out, const Action& action);
  void put_collective(std::uint8_t*& out, const Action& action);
  void put_share(std::uint8_t*& out, const Side& side);
  void put_text(std::string_view text);
  void close_piece(std::uint8_t last_head);

  ActionStore& store_;
  bool has_text_;
  Scratch<std::uint8_t> scratch_;
  std::uint8_t* piece_;
  std::uint8_t* out_;
  std::uint32_t line_ = 0;
  const std::uint8_t* first_piece_ = nullptr;
  std::uint8_t* link_ = nullptr;  ///< Where the piece before wants this one's address.
};

}  // namespace mpr
