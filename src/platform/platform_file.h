#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "platform/platform.h"

namespace mpr {

/// A platform file, parsed but not yet built: its <config> has a say in the settings that building needs.
class PlatformFile {
 public:
  explicit PlatformFile(const std::string& path);

  /// The <config> properties, in byte order of their keys.
  std::vector<Assignment> config() const;
  Platform build(const PlatformSettings& settings, Diagnostics& diagnostics) const;

 private:
  struct Document;
  std::shared_ptr<const Document> document_;
};

/// What smpirun stands in for a missing -platform: hosts host1 to hostN.
Platform default_platform(Rank host_count);

}  // namespace mpr
