#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "support/inline_platform.h"

namespace mpr {

/// The names of a route's links, between spaces.
inline std::string route_names(const Platform& platform, std::string_view from, std::string_view to) {
  Route route;
  platform.find_route(platform.find_host(from).value(), platform.find_host(to).value(), route);
  std::string names;
  for (const LinkId link : route.links) names += (names.empty() ? "" : " ") + platform.name_of(link);
  return names;
}

/// "LINE: MESSAGE; REMEDY" of the Error that `work` throws.
inline std::string fault_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    return std::to_string(fault.where.number) + ": " + fault.message + "; " + fault.remedy;
  }
  return "no fault";
}

/// One element for each letter of `ids`.
inline std::string one_each(std::string_view tag, std::string_view ids, std::string_view attributes) {
  std::string xml;
  for (const char id : ids) xml += "<" + std::string(tag) + " id='" + id + "' " + std::string(attributes) + "/>";
  return xml;
}

inline std::string hosts_xml(std::string_view ids) { return one_each("host", ids, "speed='1Gf'"); }
inline std::string links_xml(std::string_view ids) { return one_each("link", ids, "bandwidth='1GBps' latency='1us'"); }

/// `ends` is the letters of its source and destination, and then of its gateways.
inline std::string route_xml(std::string_view ends, std::string_view links, std::string_view tag = "route",
                             std::string_view attributes = "") {
  std::string xml = "<" + std::string(tag) + " src='" + ends[0] + "' dst='" + ends[1] + "' " + std::string(attributes);
  if (ends.size() > 2) xml += std::string(" gw_src='") + ends[2] + "' gw_dst='" + ends[3] + "'";
  return xml + ">" + one_each("link_ctn", links, "") + "</" + std::string(tag) + ">";
}

inline std::string zone_xml(std::string_view id, std::string_view routing, std::string_view body) {
  return "<zone id='" + std::string(id) + "' routing='" + std::string(routing) + "'>" + std::string(body) + "</zone>";
}

}  // namespace mpr
