#include "trace/read_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "trace/check/check_program.h"
#include "trace/compile/assign_ranks.h"
#include "trace/compile/compile_ranks.h"
#include "trace/compile/conventions.h"
#include "trace/otf2/read_otf2.h"
#include "trace/problems.h"
#include "trace/report_findings.h"
#include "trace/scan/scan_files.h"
#include "trace/trace_limits.h"
#include "trace/workers.h"

namespace mpr {
namespace {

/// The files of an OTF2 archive beside its anchor.
void add_archive_files(const std::filesystem::path& anchor, std::vector<std::string>& paths) {
  paths.push_back(std::filesystem::path(anchor).replace_extension(".def"));
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(anchor.parent_path() / anchor.stem(), ignored)) {
    paths.push_back(entry.path());
  }
}

/// Whether one thread is done before a second would have paid for its start, which takes about 0.1 ms.
bool are_small(const TraceFiles& files) {
  std::uintmax_t left = std::uintmax_t{100} << 10;
  for (const TraceFiles::Entry& trace : files.traces) {
    std::error_code no_size;  // gives the largest one
    const std::uintmax_t size = std::filesystem::file_size(trace.path, no_size);
    if (size >= left) return false;
    left -= size;
  }
  return !files.is_otf2;
}

/// The stages of reading, and what passes between them.
class ProgramReader {
 public:
  ProgramReader(const TraceRequest& request, const TraceSettings& settings, Diagnostics& diagnostics)
      : request_(request),
        settings_(settings),
        diagnostics_(diagnostics),
        threads_(request.threads > 0 ? request.threads : usable_cores()) {}

  Program read() {
    if (!settings_.comp_adjustment_file.empty()) speedups_.emplace(settings_.comp_adjustment_file, diagnostics_);
    scan();
    report_unreadable_files();
    gather_clues();
    std::vector<CommId> doubtful;
    Program program(compile(doubtful));
    if (all_files_read_ && (diagnostics_.keeps_going() || !findings_.has_errors())) {
      check_program(program, doubtful, settings_, diagnostics_.keeps_going(), findings_);
    }
    report_findings(findings_, files_, &program, diagnostics_);
    return program;
  }

 private:
  void scan() {
    sources_ = find_trace_files(request_.path, diagnostics_);
    if (request_.threads == 0 && are_small(sources_)) threads_ = 1;
    if (sources_.is_otf2) {
      const std::string& anchor = sources_.traces.front().path;
      sources_.opened =
          std::make_unique<BlockReader>(TextInput::of_text(anchor, otf2_as_text(anchor, settings_, diagnostics_)));
    }
    files_ = scan_files(sources_, {request_.keep_text, threads_}, words_);
    files_.front().is_text = !sources_.is_otf2;
  }

  void report_unreadable_files() {
    constexpr std::size_t most_listed = 20;
    std::vector<Diagnostic> failures;
    for (const ScannedFile& file : files_) {
      if (!file.failure) continue;
      failures.push_back(*file.failure);
      if (std::error_code absent;
          file.path.find_first_of(",;'") != std::string::npos && !std::filesystem::exists(file.path, absent)) {
        failures.back().remedy = "write one path a line, with no comma, semicolon or single quote around it";
      }
    }
    all_files_read_ = failures.empty();
    if (failures.size() > most_listed) {
      failures[most_listed - 1].message += fmt::format(" (and {} more like it)", failures.size() - most_listed);
      failures.resize(most_listed);
    }
    for (Diagnostic& failure : failures) {
      if (&failure == &failures.back() && !has_actions()) throw Error(std::move(failure));
      diagnostics_.error(std::move(failure));
    }
  }

  bool has_actions() const {
    return std::ranges::any_of(files_, [](const ScannedFile& file) { return !file.ranks.empty(); });
  }

  void gather_clues() {
    for (std::uint32_t index = 0; index < files_.size(); ++index) clues_.append(files_[index].clues, index, 0);
    if (clues_.has(Clue::newer_header)) {
      const LinePlace place = clues_.first(Clue::newer_header);
      throw Error(
          {.where = {files_[place.file].path, place.line},
           .message = fmt::format("this trace is not in version {} or {} of mpireplay's format, the ones that we read",
                                  first_version, version_with_sites),
           .remedy = "use a newer mpireplay"});
    }
    if (!has_actions() && clues_.has(Clue::named_actor)) {
      findings_.add(problems::named_actors, clues_.first(Clue::named_actor));
    } else {
      clues_.report(Clue::no_rank, problems::no_rank, findings_);
    }
    clues_.report(Clue::quoted_line, problems::quoted_line, findings_);
    clues_.report(Clue::separated_line, problems::separated_line, findings_);
    clues_.report(Clue::bad_rank, problems::bad_rank, findings_);
    clues_.report(Clue::padded_rank, problems::padded_rank, findings_);
    clues_.report(Clue::huge_rank, problems::huge_rank, findings_, trace_limits::ranks);
    clues_.report(Clue::no_action, problems::no_action, findings_);
    clues_.report(Clue::bad_site_name, problems::bad_site_name, findings_);
    clues_.report(Clue::late_sites_header, problems::late_sites_header, findings_);
    if (has_actions()) return;
    report_findings(findings_, files_, nullptr, diagnostics_);
    throw Error({.where = {files_.size() == 1 ? files_.front().path : request_.path},
                 .message = "there are no actions to replay",
                 .remedy = "write one action a line, as 'RANK ACTION FIELDS...'"});
  }

  Program::Parts compile(std::vector<CommId>& doubtful) {
    const RankRules rules{.wanted_count = request_.rank_count,
                          .files_are_listed = !sources_.list.empty() && files_.size() > 1,
                          .surplus_is_normal = settings_.surplus_ranks_are_normal};
    std::vector<RankLines*> ranks = assign_ranks(files_, rules, findings_, diagnostics_);
    CommunicatorTable communicators(words_, static_cast<Rank>(ranks.size()));
    SiteTable sites(files_, ranks, words_);
    TraceSet set{.words = words_,
                 .files = files_,
                 .ranks = std::move(ranks),
                 .has_text = request_.keep_text,
                 .communicators = std::move(communicators),
                 .sites = std::move(sites),
                 .name_ids = IdVector<WordId, NameId>(words_.size(), none<NameId>),
                 .speedups = speedups_ ? &*speedups_ : nullptr};
    Program::Parts parts{.files = paths_read(),
                         .extended = clues_.has(Clue::header),
                         .has_text = request_.keep_text,
                         .files_are_text = !sources_.is_otf2};
    for (const WordId word : words_.all(WordRole::name))
      set.name_ids[word] = parts.names.add(std::string(words_.text(word)));

    settle_conventions(set, clues_, request_.dialect, settings_, findings_);
    // Lines in the wrong dialect would each have an error, and hide the cause.
    if (findings_.has_errors() && !diagnostics_.keeps_going())
      report_findings(findings_, files_, nullptr, diagnostics_);
    doubtful = compile_ranks(set, threads_, parts, findings_);
    parts.dialect = set.conventions.dialect;
    parts.communicators = set.communicators.release();
    return parts;
  }

  std::vector<std::string> paths_read() const {
    std::vector<std::string> paths;
    paths.reserve(files_.size() + 1);
    for (const ScannedFile& file : files_) paths.push_back(file.path);
    if (!sources_.list.empty()) paths.push_back(sources_.list);
    if (sources_.is_otf2) add_archive_files(files_.front().path, paths);
    if (speedups_) paths.push_back(speedups_->path());
    return paths;
  }

  const TraceRequest& request_;
  const TraceSettings& settings_;
  Diagnostics& diagnostics_;
  unsigned threads_;
  std::optional<SpeedupTable> speedups_;
  TraceFiles sources_;
  WordPool words_;
  std::vector<ScannedFile> files_;
  bool all_files_read_ = true;
  Clues clues_;
  Findings findings_;
};

}  // namespace

Program read_program(const TraceRequest& request, const TraceSettings& settings, Diagnostics& diagnostics) {
  return ProgramReader(request, settings, diagnostics).read();
}

}  // namespace mpr
