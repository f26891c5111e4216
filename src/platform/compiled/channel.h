#pragma once

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>

namespace mpr {

/// Values over a socket, between two processes of the same build. What is put leaves at the next flush.
class Channel {
 public:
  /// The other process has ended.
  class Closed : public std::exception {};

  explicit Channel(int socket) : socket_(socket) {}

  template <class T>
    requires std::is_arithmetic_v<T>
  void put(T value) {
    out_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void put(std::string_view text) {
    put(text.size());
    out_ += text;
  }

  void flush() {
    for (std::size_t sent = 0; sent < out_.size();) {
      sent += transferred(send(socket_, &out_[sent], out_.size() - sent, MSG_NOSIGNAL));
    }
    out_.clear();
  }

  template <class T>
  T get() {
    T value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string get_text() { return std::string(take(get<std::size_t>())); }

 private:
  static std::size_t transferred(ssize_t result) {
    if (result > 0) return static_cast<std::size_t>(result);
    if (result < 0 && errno == EINTR) return 0;
    throw Closed();
  }

  std::string_view take(std::size_t size) {
    while (in_.size() - taken_ < size) {
      in_.erase(0, taken_);
      taken_ = 0;
      in_.append(block_.data(), transferred(recv(socket_, block_.data(), block_.size(), 0)));
    }
    taken_ += size;
    return std::string_view(in_).substr(taken_ - size, size);
  }

  int socket_;
  std::string out_;
  std::string in_;
  std::size_t taken_ = 0;
  std::array<char, 16384> block_{};
};

}  // namespace mpr
