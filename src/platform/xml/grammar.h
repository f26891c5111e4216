#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mpr {

enum class Tag : std::uint8_t {
  platform,
  config,
  prop,
  include,
  zone,
  host,
  router,
  link,
  cluster,
  cabinet,
  backbone,
  host_link,
  peer,
  route,
  zone_route,
  bypass_route,
  bypass_zone_route,
  link_ctn,
  trace,
  trace_connect,
  actor,
  ignored,  ///< Storage and the like, which have no bearing on a replay.
};

/// What an element may hold. The lists are words parted by spaces, in today's spelling.
struct ElementRule {
  std::string_view name;
  Tag tag = Tag::ignored;
  std::string_view children;
  std::string_view required;
  std::string_view optional;
  std::string_view version_3_only;
  std::string_view former_name;
};

/// By today's name or the former one, in any letter case. Null if there is no such element.
const ElementRule* find_element_rule(std::string_view name);

/// Whether `word` is in `list`, in any letter case.
bool is_listed(std::string_view word, std::string_view list);

/// The remedy for a word that is not in `list`: the nearest that is, or else them all.
std::string suggest_from(std::string_view word, std::string_view list);

}  // namespace mpr
