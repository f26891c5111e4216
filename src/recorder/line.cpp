#include "recorder/line.h"

#include <algorithm>

namespace mpr::recorder {
namespace {

constexpr int any_source = -555;
constexpr int any_tag = -444;
constexpr int null_process = -666;

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }
bool is_special(char letter) { return is_control(letter) || letter == '"' || letter == '\\'; }

}  // namespace

Line& Line::word(std::string_view text) {
  text_.append(' ', text);
  return *this;
}

Line& Line::quoted(std::string_view text) {
  text_.append(" \"");
  for (;;) {
    const std::size_t plain = std::ranges::find_if(text, is_special) - text.begin();
    text_.append(text.substr(0, plain));
    if (plain == text.size()) break;
    if (is_control(text[plain])) {
      text_.append(' ');
    } else {
      text_.append('\\', text[plain]);
    }
    text.remove_prefix(plain + 1);
  }
  text_.append('"');
  return *this;
}

Line& Line::and_number(std::int64_t value) {
  text_.append(',', value);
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
  if (!name.empty()) text_.append(" comm=", name);
  return *this;
}

std::uint32_t Line::wildcard(int value, std::string_view key) {
  const std::size_t start = text_.size() + 1 + key.size();
  number(value, key);
  while (text_.size() < start + wildcard_width) text_.append(' ');
  return static_cast<std::uint32_t>(start);
}

std::int64_t bytes_in(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0 && type != MPI_DATATYPE_NULL) PMPI_Type_size_x(type, &size);
  return count * size;
}

}  // namespace mpr::recorder
