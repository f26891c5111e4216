#include "recorder/regions.h"

#include <algorithm>

namespace mpr::recorder {

void Regions::enter(const std::string& name) {
  open_.push_back(name);
  trace_.mark(Line("enter").quoted(name));
}

void Regions::leave(const std::string& name) {
  const auto found = std::find(open_.rbegin(), open_.rend(), name);
  if (found == open_.rend()) throw Unmodelled{"region-not-open"};
  std::for_each(open_.rbegin(), found + 1, [this](const auto& open) { trace_.mark(Line("leave").quoted(open)); });
  const auto later = open_.erase(found.base() - 1);
  std::for_each(later, open_.end(), [this](const auto& open) { trace_.mark(Line("enter").quoted(open)); });
}

}  // namespace mpr::recorder
