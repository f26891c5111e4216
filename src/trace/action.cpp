#include "trace/action.h"

#include <array>
#include <cstddef>

#include "trace/keyword.h"

namespace mpr {
namespace {

constexpr auto keyword_by_meaning = [] {
  constexpr std::size_t kinds = static_cast<std::size_t>(ActionKind::remark) + 1;
  constexpr std::size_t variants = static_cast<std::size_t>(CollectiveKind::reducescatter) + 1;
  std::array<std::array<std::uint8_t, variants>, kinds> rows{};
  for (std::uint8_t row = unknown_keyword; row-- > 0;) {
    rows[static_cast<std::size_t>(keywords[row].kind)][keywords[row].variant] = row;
  }
  return rows;
}();

template <class Variant>
std::string_view keyword_for(ActionKind kind, Variant variant) {
  return keywords[keyword_by_meaning[static_cast<std::size_t>(kind)][static_cast<std::size_t>(variant)]].name;
}

}  // namespace

std::string_view keyword_of(const Action& action) {
  switch (action.kind) {
    case ActionKind::send:
    case ActionKind::isend: return keyword_for(action.kind, action.mode);
    case ActionKind::collective:
    case ActionKind::icollective: return keyword_for(action.kind, action.collective.kind);
    case ActionKind::remark: return keyword_for(action.kind, action.remark);
    default: return keyword_for(action.kind, 0);
  }
}

std::string_view keyword_of(CollectiveKind kind) { return keyword_for(ActionKind::collective, kind); }

}  // namespace mpr
