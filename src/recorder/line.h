#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "recorder/text.h"

namespace mpr::recorder {

/// One action of the trace, without the rank before it.
class Line {
 public:
  /// Where a receive leaves room for the sender and the tag that will match its wildcards, from the start of the text.
  /// 0 for each that is no wildcard.
  struct Wildcards {
    std::uint32_t source = 0;
    std::uint32_t tag = 0;
  };

  /// Room for any rank or tag.
  static constexpr std::size_t wildcard_width = 10;
  /// The trace format's number for MPI_BYTE.
  static constexpr int byte_type = 6;

  explicit Line(std::string_view keyword) { text_.append(keyword); }

  Line& word(std::string_view text);
  Line& quoted(std::string_view text);
  /// `key` is empty, or ends in '='.
  Line& number(std::int64_t value, std::string_view key = "") {
    text_.append(' ', key, value);
    return *this;
  }
  /// Goes on with the last field, after a comma.
  Line& and_number(std::int64_t value);
  Line& destination(int rank);
  Line& source(int rank);
  Line& receive_tag(int tag, std::string_view key = "");
  /// Adds nothing for the world's empty name.
  Line& communicator(std::string_view name);

  std::string_view text() const { return text_.view(); }
  const Wildcards& wildcards() const { return wildcards_; }
  bool receives() const { return receives_; }

 private:
  std::uint32_t wildcard(int value, std::string_view key);

  Text text_;
  Wildcards wildcards_;
  bool receives_ = false;
};

/// The bytes of data in `count` elements, gaps not counted. The type of no elements may be anything.
std::int64_t bytes_in(MPI_Count count, MPI_Datatype type);

}  // namespace mpr::recorder
