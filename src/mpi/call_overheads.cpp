#include "mpi/call_overheads.h"

#include <algorithm>
#include <array>

namespace mpr {
namespace {

struct OverheadProperty {
  std::string_view key;
  SizeTable Overheads::* table;
};

constexpr std::array<OverheadProperty, 3> overhead_properties = {
    {{"smpi/os", &Overheads::send}, {"smpi/ois", &Overheads::isend}, {"smpi/or", &Overheads::receive}}};

bool is_free(const SizeTable& table) {
  const auto costs = [](const SizeTable::Row& row) { return row.constant != 0 || row.per_byte != 0; };
  return !costs(table.otherwise) && std::ranges::none_of(table.rows, costs);
}

}  // namespace

CallOverheads::CallOverheads(const MpiSettings& settings, const Platform& platform, std::span<const HostId> placement)
    : usual_(settings.overheads), all_free_(is_free(usual_.send) && is_free(usual_.isend) && is_free(usual_.receive)) {
  if (!settings.host_overheads) return;
  for (const HostId host : placement) {
    if (by_host_.contains(host)) continue;
    for (const auto& [key, table] : overhead_properties) {
      const Assignment* property = platform.property(host, key);
      if (property == nullptr) continue;
      by_host_.try_emplace(host, usual_).first->second.*table = parse_overhead(*property);
      all_free_ = false;
    }
  }
}

}  // namespace mpr
