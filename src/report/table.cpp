#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "report/figures.h"

namespace mpr {
namespace {

using Line = std::vector<std::string>;

constexpr std::size_t column_gap = 2;
constexpr std::size_t spaces_per_level = 2;

/// In terminal cells, as fmt measures them when it pads.
std::size_t width_of(const std::string& text) {
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

std::vector<Line> lines_of(const Table& table) {
  std::vector<Line> lines(1);
  for (const Column& column : table.columns) lines.back().push_back(printable(column.title));
  for (const std::vector<Cell>& row : table.rows) {
    Line& line = lines.emplace_back();
    for (const Cell& cell : row)
      line.push_back(std::string(spaces_per_level * cell.indent, ' ') + printable(cell.text));
  }
  return lines;
}

}  // namespace

Cell time_cell(Seconds time) { return {time_text(time), time}; }
Cell bytes_cell(double bytes) { return {bytes_text(bytes), bytes}; }
Cell percent_cell(double fraction) { return {percent_text(fraction), fraction}; }
Cell factor_cell(double factor) { return {factor_text(factor), factor}; }
Cell count_cell(std::uint64_t count) { return {count_text(count), static_cast<double>(count)}; }

std::string to_text(const Table& table, std::size_t margin) {
  const std::vector<Line> lines = lines_of(table);
  std::vector<std::size_t> widths(table.columns.size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], width_of(line[i]));
  }

  std::string text;
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - width_of(line[i]), ' ');
      text.append(i == 0 ? margin : column_gap, ' ');
      text += table.columns[i].kind == Column::Kind::text ? line[i] + padding : padding + line[i];
    }
    while (text.ends_with(' ')) text.pop_back();
    text += '\n';
  }
  return text;
}

}  // namespace mpr
