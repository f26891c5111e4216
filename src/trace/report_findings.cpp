#include "trace/report_findings.h"

#include <algorithm>

#include "trace/scan/quote_lines.h"

namespace mpr {
namespace {

void name_and_quote(std::span<Finding> findings, std::span<const ScannedFile> files, const Program* program) {
  std::vector<std::pair<SourceLine*, LinePlace>> places;
  for (Finding& finding : findings) {
    places.emplace_back(&finding.diagnostic.where, finding.place);
    if (!finding.diagnostic.notes.empty()) places.emplace_back(&finding.diagnostic.notes.front().where, finding.other);
  }
  std::vector<SourceLine*> readable;
  for (const auto& [where, place] : places) {
    if (place.file == no_file) continue;
    where->file = files[place.file].path;
    where->number = place.line;
    if (files[place.file].is_text) readable.push_back(where);
  }
  quote_lines(std::move(readable));
  for (const auto& [where, place] : places) {
    if (where->text.empty() && program != nullptr && place.rank >= 0)
      *where = program->source_line(place.rank, place.line);
  }
}

void note_cut_line(Finding& finding, std::span<const ScannedFile> files) {
  if (finding.place.file == no_file) return;
  const ScannedFile& file = files[finding.place.file];
  if (!file.ends_mid_line || finding.place.line != file.line_count) return;
  finding.diagnostic.notes.push_back(
      {{file.path, file.line_count}, "the file ends in this line, with no newline: it may have been cut short"});
}

}  // namespace

void report_findings(Findings& findings, std::span<const ScannedFile> files, const Program* program,
                     Diagnostics& diagnostics) {
  std::vector<Finding> all = findings.take();
  const auto is_error = [](const Finding& finding) { return finding.diagnostic.severity == Severity::error; };
  if (const auto first = std::ranges::find_if(all, is_error); first != all.end() && !diagnostics.keeps_going()) {
    all.erase(first + 1, all.end());
  }
  name_and_quote(all, files, program);
  for (Finding& finding : all) {
    note_cut_line(finding, files);
    switch (finding.diagnostic.severity) {
      case Severity::notice: diagnostics.notice(std::move(finding.diagnostic)); break;
      case Severity::warning: diagnostics.warn(std::move(finding.diagnostic)); break;
      case Severity::error: diagnostics.error(std::move(finding.diagnostic)); break;
    }
  }
}

}  // namespace mpr
