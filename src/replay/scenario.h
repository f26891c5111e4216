#pragma once

#include <memory>
#include <vector>

#include "platform/platform.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// All that decides a replay's result. Cheap to copy and vary: the large parts are shared.
struct Scenario {
  std::shared_ptr<const Platform> platform;
  std::shared_ptr<const Program> program;
  std::vector<HostId> placement;  ///< Each rank's host.
  Settings settings;
};

}  // namespace mpr
