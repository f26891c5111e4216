#include <fmt/core.h>

#include <algorithm>

#include "report/report_tables.h"

namespace mpr {
namespace {

std::string region_noun(RegionBasis basis) {
  switch (basis) {
    case RegionBasis::regions: return "Region";
    case RegionBasis::locations: return "Location";
    case RegionBasis::operations: break;
  }
  return "Operation";
}

std::string regions_note(RegionBasis basis) {
  std::string common = "Calls and Total are sums over the ranks; Local and Global are speed-ups if balanced.";
  switch (basis) {
    case RegionBasis::regions: return common;
    case RegionBasis::locations: return "By location, as the trace has no regions. " + common;
    case RegionBasis::operations: break;
  }
  return "By operation, as the trace has no regions. " + common;
}

Cell speed_up_cell(std::optional<double> speed_up) { return speed_up ? factor_cell(*speed_up) : Cell{}; }

std::vector<Cell> region_row(const Analysis& analysis, const Region& region) {
  constexpr std::uint32_t deepest_indent = 12;
  return {{.text = region.name, .indent = std::min(region.depth - 1, deepest_indent)},
          count_cell(region.ranks),
          count_cell(region.calls),
          time_cell(region.time.total()),
          time_cell(region.per_call()),
          percent_cell(analysis.coverage(region)),
          time_cell(region.longest),
          time_cell(region.mean()),
          time_cell(region.mean_wait()),
          percent_cell(region.wait_share()),
          region.flops > 0 ? Cell{fmt::format("{:.2f}", region.gigaflops()), region.gigaflops()} : Cell{},
          speed_up_cell(region.local_speed_up()),
          speed_up_cell(analysis.global_speed_up(region))};
}

}  // namespace

Panel regions_panel(const Analysis& analysis, std::size_t most_rows) {
  Panel panel{"Regions",
              regions_note(analysis.region_basis),
              {{{region_noun(analysis.region_basis), Column::Kind::text},
                {"Ranks"},
                {"Calls"},
                {"Total"},
                {"Per call"},
                {"Coverage", Column::Kind::share},
                {"Longest"},
                {"Mean"},
                {"Waiting"},
                {"Share", Column::Kind::share},
                {"Gflop/s"},
                {"Local"},
                {"Global"}}}};
  const Regions& regions = analysis.regions;
  const bool has_locations = std::ranges::any_of(regions, [](const Region& each) { return !each.location.empty(); });
  if (has_locations) panel.table.columns.push_back({"Location", Column::Kind::text});

  // A region is no longer than its parent, so the longest ones bring their parents with them.
  const auto length = [&](std::size_t index) { return index == 0 ? 0 : regions.at(index).time.total(); };
  std::vector<bool> is_shown(regions.size());
  for (const std::size_t index : largest_rows(panel, regions.size(), most_rows, length)) is_shown[index] = true;
  for (const RegionId id : nested_order(regions)) {
    if (!is_shown[index_of(id)]) continue;
    panel.table.rows.push_back(region_row(analysis, regions[id]));
    if (has_locations) panel.table.rows.back().push_back({regions[id].location});
  }
  return panel;
}

Panel path_regions_panel(const Analysis& analysis, std::size_t most_rows) {
  Panel panel{"Critical path by region",
              analysis.region_basis == RegionBasis::regions ? "Time counts for the innermost region only."
                                                            : "The trace has no regions, so these stand in for them.",
              {{{region_noun(analysis.region_basis), Column::Kind::text},
                {"Computing"},
                {"Network"},
                {"Share", Column::Kind::share}}}};
  const CriticalPath& path = analysis.critical_path;
  const auto length = [&](std::size_t index) { return path.by_region.at(index).total(); };
  for (const std::size_t index : largest_rows(panel, path.by_region.size(), most_rows, length)) {
    const Region& region = analysis.regions.at(index);
    std::string name = index == 0 ? "(outside)" : region.name;
    if (region.depth > 1) name += fmt::format(" (in {})", analysis.regions[region.parent].name);
    panel.table.rows.push_back({{name},
                                time_cell(path.by_region.at(index).compute),
                                time_cell(path.by_region.at(index).network),
                                share_cell(length(index), path.time.total())});
  }
  return panel;
}

}  // namespace mpr
