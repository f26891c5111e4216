#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "trace/scan/word_pool.h"
#include "trace/varint.h"

/// Lines as they are held between scanning and compiling: split and converted, but with no meaning yet, since that
/// depends on the whole set of files.
///
///     keyword's row  [lines skipped]  fields and options  end  [size, text]
///
/// A field is a varint: twice a natural number, or else a payload above three bits of one of the codes below.
namespace mpr::tokens {

inline constexpr std::uint8_t has_skip = 0x80;

inline constexpr std::uint64_t negative = 1;
inline constexpr std::uint64_t word = 3;
inline constexpr std::uint64_t real = 5;    ///< The double follows.
inline constexpr std::uint64_t option = 7;  ///< The payload is the key plus one, and a field follows.
inline constexpr std::uint64_t end = option;

inline void put_code(std::uint8_t*& out, std::uint64_t code, std::uint64_t payload) {
  put_varint(out, payload << 3 | code);
}

}  // namespace mpr::tokens

namespace mpr {

struct Field {
  enum class Type : std::uint8_t { integer, real, word };

  std::int64_t value = 0;
  Type type = Type::integer;

  double real() const { return std::bit_cast<double>(value); }
  WordId word() const { return static_cast<WordId>(value); }
  bool is_integer(std::int64_t wanted) const { return type == Type::integer && value == wanted; }
};

enum class OptionKey : std::uint8_t { comm, req, stag, rtag, unknown };
inline constexpr std::array<std::string_view, 4> option_names = {"comm", "req", "stag", "rtag"};

/// A list such as req=1,2 gives one of these for each value. An unknown key has all its text as the value.
struct LineOption {
  OptionKey key = OptionKey::unknown;
  Field value;
};

/// An unknown keyword is the line's first field.
struct TokenLine {
  std::uint32_t number = 0;
  std::uint8_t keyword = 0;
  std::span<const Field> fields;
  std::vector<LineOption> options;
  std::string_view text;
};

/// One rank's lines, in pieces that can be freed one by one while their actions are being packed.
class TokenStream {
 public:
  /// `lines` is whole lines. The first has no skip yet, and comes `distance` lines after the last one here.
  void append(std::span<const std::uint8_t> lines, std::uint32_t distance);
  bool empty() const { return pieces_.empty(); }

 private:
  friend class TokenReader;

  /// Each has varint_slack bytes after its lines.
  std::vector<std::vector<std::uint8_t>> pieces_;
};

/// Reads one stream after another.
class TokenReader {
 public:
  explicit TokenReader(bool has_text) : has_text_(has_text) {}

  void start(const TokenStream& stream);
  /// Like `start`, but frees the stream as it goes.
  void consume(TokenStream& stream);
  /// Valid until the next call; null at the end.
  const TokenLine* next();

 private:
  bool next_piece();
  const std::uint8_t* read_odd_token(const std::uint8_t* in, std::uint64_t code, std::size_t& count);

  bool has_text_;
  const TokenStream* stream_ = nullptr;
  TokenStream* consumed_ = nullptr;
  std::size_t next_piece_ = 0;
  const std::uint8_t* next_ = nullptr;
  const std::uint8_t* end_ = nullptr;
  std::vector<Field> fields_ = std::vector<Field>(16);
  TokenLine line_;
};

inline const TokenLine* TokenReader::next() {
  if (next_ == end_ && !next_piece()) return nullptr;
  const std::uint8_t* in = next_;
  const std::uint8_t head = *in++;
  line_.keyword = head & ~tokens::has_skip;
  line_.number += (head & tokens::has_skip) != 0 ? static_cast<std::uint32_t>(get_varint(in)) : 1;
  line_.options.clear();
  std::size_t count = 0;
  for (std::uint64_t code = 0; (code = get_varint(in)) != tokens::end;) {
    if (code % 2 == 0 && count < fields_.size()) [[likely]] {
      fields_[count++] = {static_cast<std::int64_t>(code / 2), Field::Type::integer};
    } else {
      in = read_odd_token(in, code, count);
    }
  }
  line_.fields = {fields_.data(), count};
  if (has_text_) {
    const std::size_t size = get_varint(in);
    line_.text = {reinterpret_cast<const char*>(in), size};
    in += size;
  }
  next_ = in;
  return &line_;
}

}  // namespace mpr
