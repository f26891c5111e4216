#include <fmt/core.h>

#include <algorithm>

#include "platform/platform_builder.h"
#include "platform/platform_file.h"
#include "platform/routing/trip.h"

namespace mpr {
namespace {

/// Each host has a link to all others, and one to itself.
class DefaultRouting : public Routing {
 public:
  DefaultRouting(LinkId first_link, LinkId first_loop) : first_link_(first_link), first_loop_(first_loop) {}

  void cross(const Passage& passage, Trip& trip) const override {
    if (passage.from == passage.to) {
      trip.take(nth(first_loop_, passage.from));
    } else {
      trip.take(nth(first_link_, passage.from));
      trip.take(nth(first_link_, passage.to));
    }
  }

 private:
  LinkId first_link_;
  LinkId first_loop_;
};

}  // namespace

Platform default_platform(Rank host_count) {
  const auto count = static_cast<std::uint32_t>(std::max(host_count, 1));
  PlatformBuilder builder({});
  const ZoneId zone = builder.add_zone("AS0", none<ZoneId>);
  builder.add_hosts(NameSeries("host", fmt::format("1-{}", count), ""), zone, {.speed = {100}}, {});
  const auto add_links = [&](std::string_view prefix, double bandwidth, Seconds latency) {
    return builder.add_links([prefix](std::uint32_t position) { return fmt::format("{}{}", prefix, position + 1); },
                             {{count, {bandwidth}, {latency}}});
  };
  const LinkId first_link = add_links("link", 26 << 20, 5e-6);
  const LinkId first_loop = add_links("loop", 498e6, 4e-6);
  builder.zone(zone).routing = std::make_unique<DefaultRouting>(first_link, first_loop);
  return std::move(builder).finish();
}

}  // namespace mpr
