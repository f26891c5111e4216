#include "output/log/log.h"

#include <algorithm>

namespace mpr {

LogChannel Log::channel(std::string_view category, Priority priority) {
  LogChannel channel;
  for (auto& [layout, appender] : spec_.destinations(category, priority)) {
    if (!appenders_.contains(appender)) appenders_.emplace(appender, open_appender(appender, outputs_));
    channel.targets_.push_back({std::move(layout), appenders_.at(appender).get()});
  }
  return channel;
}

void Log::flush() {
  for (const auto& [spec, appender] : appenders_) appender->flush();
}

void Log::commit(Wholeness wholeness) {
  // Files first: standard error, the first appender, shows the total only if they could all be written.
  std::for_each(appenders_.rbegin(), appenders_.rend(), [&](const auto& entry) { entry.second->commit(wholeness); });
}

}  // namespace mpr
