#pragma once

#include <string_view>
#include <vector>

#include "platform/platform_builder.h"
#include "platform/routing/edge_table.h"
#include "platform/xml/element.h"

namespace mpr {

/// Reads the routes of one zone, once all its members are declared.
class RouteReader {
 public:
  RouteReader(PlatformBuilder& builder, ZoneId zone) : builder_(builder), zone_(zone) {}

  /// A <route> or a <zoneRoute>. With `tolerates_repeats`, saying the same again draws only a warning.
  void read_route(const Element& element, bool tolerates_repeats);
  /// A <bypassRoute> or a <bypassZoneRoute>.
  void read_bypass(const Element& element);
  EdgeTable take_edges() { return std::move(edges_); }

  /// The host, router or zone that the attribute names, which must be one of the zone's own.
  Place own_member(const Element& element, std::string_view attribute) const;
  LinkId link(const Element& element, std::string_view attribute, std::string_view suffix = "");

 private:
  struct Links {
    std::vector<LinkId> out;
    std::vector<LinkId> back;
  };

  Member member(const Element& element, std::string_view attribute) const;
  Place gateway(const Element& element, std::string_view attribute) const;
  Place gateway_in(const Element& element, std::string_view attribute, std::string_view zone_attribute) const;
  void check_end(const Element& element, std::string_view attribute, bool must_be_zone) const;
  Links read_links(const Element& element);
  void add_edge(const Element& element, Edge edge, bool tolerates_repeats);

  PlatformBuilder& builder_;
  ZoneId zone_;
  EdgeTable edges_;
};

}  // namespace mpr
