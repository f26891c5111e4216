#pragma once

#include <string>
#include <string_view>

#include "platform/platform_file.h"

namespace mpr {

/// A whole platform file, with `body` from line 2 on.
inline std::string platform_xml(std::string_view body, std::string_view version = "4.1") {
  return "<platform version='" + std::string(version) + "'>\n" + std::string(body) + "\n</platform>\n";
}

/// The platform of a file "p.xml" whose <platform> holds `body`.
inline Platform inline_platform(std::string_view body, const PlatformSettings& settings = {}) {
  Diagnostics diagnostics;
  return PlatformFile("p.xml", platform_xml(body)).build(settings, diagnostics);
}

/// One <cluster> of hosts n0, n1... with ids 0, 1...
inline Platform inline_cluster(int hosts, std::string_view attributes = "speed='1Gf' bw='125MBps' lat='50us'") {
  return inline_platform("<cluster id='c' prefix='n' suffix='' radical='0-" + std::to_string(hosts - 1) + "' " +
                         std::string(attributes) + "/>");
}

}  // namespace mpr
