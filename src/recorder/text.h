#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mpr::recorder {

/// A string that is quick to build. A std::string's allocation and out-of-line appends cost more than an MPI call.
class Text {
 public:
  /// Each part is a char, a text or a std::int64_t.
  void append(const auto&... parts) {
    const std::size_t most = size_ + (longest(parts) + ...);
    if (most > buffer_.size()) grow(most);
    char* const start = buffer_.data();
    char* end = start + size_;
    ((end = put(parts, end)), ...);
    size_ = end - start;
  }

  std::size_t size() const { return size_; }
  std::string_view view() const { return {buffer_.data(), size_}; }

 private:
  static constexpr std::size_t longest_number = 20;
  /// Only a list of counts, or a long name, outgrows this.
  static constexpr std::size_t usual_room = 112;

  static std::size_t longest(char /*letter*/) { return 1; }
  static std::size_t longest(std::string_view text) { return text.size(); }
  static std::size_t longest(std::int64_t /*number*/) { return longest_number; }

  static char* put(char letter, char* at) { return std::fill_n(at, 1, letter); }
  static char* put(std::string_view text, char* at) { return std::copy(text.begin(), text.end(), at); }
  static char* put(std::int64_t number, char* at) {
    return number >= 0 && number <= 9 ? put(static_cast<char>('0' + number), at) : put_digits(number, at);
  }
  [[gnu::noinline]] static char* put_digits(std::int64_t number, char* at) {
    return std::to_chars(at, at + longest_number, number).ptr;
  }

  [[gnu::cold, gnu::noinline]] void grow(std::size_t least) { buffer_.resize(2 * least); }

  boost::container::small_vector<char, usual_room> buffer_{usual_room, boost::container::default_init};
  std::size_t size_ = 0;
};

}  // namespace mpr::recorder
