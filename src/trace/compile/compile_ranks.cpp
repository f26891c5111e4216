#include "trace/compile/compile_ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "trace/check/collective_checksums.h"
#include "trace/compile/action_packer.h"
#include "trace/compile/claims.h"
#include "trace/compile/interpreter.h"
#include "trace/compile/repeat_packer.h"
#include "trace/compile/request_slots.h"
#include "trace/compile/sync_point_finder.h"
#include "trace/problems.h"
#include "trace/workers.h"

namespace mpr {
namespace {

/// The sum of the counts of some `unmodelled` lines, and the first of those lines.
struct UnmodelledLines {
  void add(const UnmodelledLines& other) {
    count += other.count;
    first = std::min(first, other.first);
  }

  std::uint64_t count = 0;
  LinePlace first{no_file};
};

using Names = IdVector<NameId, std::string>;

/// What is summed over ranks, in a way that does not depend on their order.
struct CompileTotals {
  explicit CompileTotals(const TraceSet& set) : checksums(set.communicators.all()) {}

  void merge(CompileTotals other) {
    findings.merge(std::move(other.findings));
    checksums.merge(other.checksums);
    actions += other.actions;
    kinds |= other.kinds;
    is_adjusted |= other.is_adjusted;
    has_nameless_site |= other.has_nameless_site;
    for (const auto& [call, lines] : other.unmodelled) unmodelled[call].add(lines);
  }

  Findings findings;
  CollectiveChecksums checksums;
  std::uint64_t actions = 0;
  std::uint64_t kinds = 0;
  bool is_adjusted = false;  ///< Some row of the speed-ups has applied.
  bool has_nameless_site = false;
  std::map<NameId, UnmodelledLines> unmodelled;
};

class RankCompiler {
 public:
  RankCompiler(const TraceSet& set, const Names& names, ActionStore& store, CompileTotals& totals)
      : set_(set),
        names_(names),
        totals_(totals),
        interpreter_(set, totals.findings),
        packer_(store, set.sites.is_in_use(), set.has_text) {}

  void compile(Rank rank, Program::Parts& parts) {
    RankLines& lines = *set_.ranks[static_cast<std::size_t>(rank)];
    const bool names_requests = lines.traits.has(RankTraits::names_requests);
    const bool needs_claims = names_requests && lines.traits.has(RankTraits::guesses_requests);
    slots_.start_rank(names_requests, needs_claims ? find_claims(look_ahead(), lines) : std::vector<bool>());
    totals_.checksums.start_rank();
    if (set_.speedups != nullptr) adjuster_.emplace(*set_.speedups);
    for (interpreter_.consume(lines); Statement* statement = interpreter_.next();) {
      if (adjuster_) [[unlikely]] {
        adjust(*adjuster_, statement->action);
      }
      slots_.resolve(*statement);
      sync_points_.note(statement->action);
      packer_.add(statement->action, statement->packed);
      count(statement->action);
      if (adjuster_ || set_.has_text) continue;
      RepeatPacker::admit(*statement);
      totals_.actions += RepeatPacker::pack(interpreter_, slots_, packer_);
    }
    parts.ranks[static_cast<std::size_t>(rank)] = {packer_.finish_rank(), slots_.slot_count(), lines.file};
    sync_points_.finish_rank(rank, parts);
  }

 private:
  /// Few traces need it.
  Interpreter& look_ahead() {
    if (!look_ahead_) look_ahead_ = std::make_unique<Interpreter>(set_, ignored_);
    return *look_ahead_;
  }

  void adjust(RankAdjuster& adjuster, Action& action) {
    if (action.kind == ActionKind::location && action.name != none<NameId>) {
      totals_.is_adjusted |= adjuster.move_to(names_[action.name]);
    } else if (has_trait(action.kind, action_traits::local)) {
      action.amount /= adjuster.speedup();
      if (action.amount <= trace_limits::amount) return;
      interpreter_.fields().report(problems::adjusted_too_large, trace_limits::amount);
    }
  }

  void count(const Action& action) {
    ++totals_.actions;
    totals_.kinds |= std::uint64_t{1} << index_of(action.kind);
    totals_.has_nameless_site |= action.site_code == SiteTable::nameless;
    if (is_collective(action.kind)) totals_.checksums.enter(action);
    if (action.kind == ActionKind::no_op && action.no_op == NoOpKind::unmodelled && !action.faulty) {
      totals_.unmodelled[action.name].add({static_cast<std::uint64_t>(action.amount), interpreter_.fields().place()});
    }
  }

  const TraceSet& set_;
  const Names& names_;
  CompileTotals& totals_;
  Interpreter interpreter_;
  RequestSlots slots_{interpreter_.fields()};
  Findings ignored_;
  std::unique_ptr<Interpreter> look_ahead_;
  ActionPacker packer_;
  SyncPointFinder sync_points_{set_.communicators.all(), packer_};
  std::optional<RankAdjuster> adjuster_;
};

void warn_of_unmodelled(const CompileTotals& totals, const Names& names, Findings& findings) {
  constexpr std::size_t most_listed = 30;
  std::string calls;
  std::size_t kinds = 0;
  LinePlace first{no_file};
  for (const auto& [call, lines] : totals.unmodelled) {
    if (names[call] == "milliseconds-of-waiting-for-other-threads") {
      findings.add(problems::work_in_other_threads, lines.first, lines.count);
      continue;
    }
    first = std::min(first, lines.first);
    if (kinds++ < most_listed) calls += fmt::format("{}{} {}", calls.empty() ? "" : ", ", lines.count, names[call]);
  }
  if (kinds > most_listed) calls += fmt::format(", {} other calls", kinds - most_listed);
  if (kinds > 0) findings.add(problems::unmodelled_calls, first, calls);
}

}  // namespace

std::vector<CommId> compile_ranks(const TraceSet& set, unsigned threads, Program::Parts& parts, Findings& findings) {
  const std::size_t rank_count = set.ranks.size();
  parts.ranks.resize(rank_count);
  SyncPointFinder::make_room(parts);
  parts.stores.resize(std::min<std::size_t>(threads, rank_count));
  // Neighbours share cache lines, so a thread takes a few at a time.
  const std::size_t batch = rank_count / (64 * parts.stores.size()) + 1;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  CompileTotals totals(set);
  run_workers(parts.stores.size(), [&](std::size_t worker) {
    CompileTotals own(set);
    RankCompiler compiler(set, parts.names, parts.stores[worker], own);
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < rank_count;) {
      for (std::size_t rank = first; rank < std::min(first + batch, rank_count); ++rank) {
        if (set.ranks[rank] != nullptr) compiler.compile(static_cast<Rank>(rank), parts);
      }
    }
    const std::scoped_lock lock(mutex);
    totals.merge(std::move(own));
  });
  parts.action_count = totals.actions;
  parts.kinds = totals.kinds;
  set.sites.fill(parts, totals.has_nameless_site);
  warn_of_unmodelled(totals, parts.names, findings);
  if (set.speedups != nullptr && !totals.is_adjusted) {
    findings.add(problems::no_speedup_applies, {no_file}, set.speedups->path());
  }
  findings.merge(std::move(totals.findings));
  return totals.checksums.mismatched();
}

}  // namespace mpr
