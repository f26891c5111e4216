#include "recorder/line.h"

#include <array>
#include <charconv>

namespace mpr::recorder {
namespace {

constexpr int any_source = -555;
constexpr int any_tag = -444;
constexpr int null_process = -666;
/// Only a list of counts outgrows this.
constexpr std::size_t usual_line_length = 96;

}  // namespace

Line::Wildcards Line::Wildcards::moved_by(std::size_t distance) const {
  Wildcards moved = *this;
  if (moved.source) *moved.source += distance;
  if (moved.tag) *moved.tag += distance;
  return moved;
}

Line::Line(std::string_view keyword) {
  text_.reserve(usual_line_length);
  text_ += keyword;
}

Line& Line::word(std::string_view text) {
  text_.push_back(' ');
  if (!text.empty()) text_ += text;
  return *this;
}

Line& Line::quoted(std::string_view text) {
  text_ += " \"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') text_.push_back('\\');
    text_.push_back(static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
  }
  text_.push_back('"');
  return *this;
}

Line& Line::number(std::int64_t value, std::string_view key) {
  word(key).append(value);
  return *this;
}

Line& Line::and_number(std::int64_t value) {
  text_.push_back(',');
  append(value);
  return *this;
}

Line& Line::destination(int rank) { return number(rank == MPI_PROC_NULL ? null_process : rank); }

Line& Line::source(int rank) {
  receives_ = true;
  if (rank != MPI_ANY_SOURCE) return destination(rank);
  wildcards_.source = wildcard(any_source, "");
  return *this;
}

Line& Line::receive_tag(int tag, std::string_view key) {
  if (tag != MPI_ANY_TAG) return number(tag, key);
  wildcards_.tag = wildcard(any_tag, key);
  return *this;
}

Line& Line::communicator(std::string_view name) {
  if (!name.empty()) word("comm=").text_ += name;
  return *this;
}

Line Line::non_blocking() const {
  Line line("i");
  line.text_ += text_;
  line.receives_ = receives_;
  line.wildcards_ = wildcards_.moved_by(1);
  return line;
}

void Line::append(std::int64_t value) {
  std::array<char, 20> digits{};
  text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

std::size_t Line::wildcard(int value, std::string_view key) {
  const std::size_t start = text_.size() + 1 + key.size();
  number(value, key);
  text_.resize(start + wildcard_width, ' ');
  return start;
}

std::int64_t bytes_in(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0 && type != MPI_DATATYPE_NULL) PMPI_Type_size_x(type, &size);
  return count * size;
}

}  // namespace mpr::recorder
