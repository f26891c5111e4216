#include "trace/program_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "trace/check/check_program.h"
#include "trace/check/collective_checksums.h"
#include "trace/compile/action_packer.h"
#include "trace/compile/request_slots.h"
#include "trace/compile/settle_fields.h"
#include "trace/compile/sync_point_finder.h"
#include "trace/problems.h"
#include "trace/report_findings.h"
#include "trace/scan/spelling.h"
#include "trace/trace_limits.h"

namespace mpr {

class ProgramBuilder::State {
 public:
  State(Rank rank_count, std::string name)
      : parts_{.files = {std::move(name)}, .extended = true, .files_are_text = false} {
    if (rank_count < 1 || rank_count > trace_limits::ranks) {
      refuse(fmt::format("a program cannot have {} ranks", rank_count),
             fmt::format("give it 1 to {}", trace_limits::ranks));
    }
    parts_.ranks.resize(static_cast<std::size_t>(rank_count));
    SyncPointFinder::make_room(parts_);
    parts_.communicators.add(Communicator::world(rank_count));
  }

  CommId add_communicator(Communicator comm) {
    const auto is_rank = [&](Rank member) { return member >= 0 && member < std::ssize(parts_.ranks); };
    if (as_word(comm.name) != comm.name || comm.name == "world") {
      refuse(fmt::format("'{}' cannot name a communicator", comm.name), "give one word, other than 'world'");
    }
    if (comm.members.empty() || !std::ranges::all_of(comm.members, is_rank) || comm.index_members()) {
      refuse(fmt::format("the communicator '{}' has a bad list of members", comm.name),
             fmt::format("list ranks from 0 to {}, each at most once", parts_.ranks.size() - 1));
    }
    return parts_.communicators.add(std::move(comm));
  }

  NameId name_id(std::string_view name) {
    if (const auto known = name_ids_.find(name); known != name_ids_.end()) return known->second;
    require_one_line(name);
    return name_ids_.emplace(name, static_cast<NameId>(name_ids_.size())).first->second;
  }

  void set_site(const CallSite& site) {
    require_one_line(site.function);
    require_one_line(site.location);
    site_code_ = site_codes_.try_emplace(site, static_cast<std::uint32_t>(site_codes_.size() + 1)).first->second;
  }

  void begin_rank(Rank rank) {
    end_rank();
    if (parts_.ranks.at(static_cast<std::size_t>(rank)).actions != &packed::end) {
      throw std::logic_error("a rank is built twice");
    }
    reporter_.start_rank(rank, 0);
    checksums_.start_rank();
    slots_.start_rank(true, {});
    is_in_rank_ = true;
    regions_.clear();
    declared_.clear();
    site_code_ = 0;
  }

  void add(const Action& given, std::span<const RequestName> requests) {
    if (!is_in_rank_) throw std::logic_error("an action is added before begin_rank");
    const Rank rank = reporter_.place().rank;
    const Communicator& comm = parts_.communicators.at(index_of(given.comm));
    const bool is_member = given.comm == CommId::world || declare(given, comm);
    reporter_.move_to_line(reporter_.place().line + 1);
    Action& action = statement_.action = given;
    if (!is_member) {
      reporter_.report(problems::foreign_communicator, rank, comm.name);
      action = {};
    }
    action.line = reporter_.place().line;
    action.site_code = site_code_;
    settle_fields(action, rank, comm, reporter_);
    follow_regions(action);
    name_requests(requests);
    action.faulty = reporter_.failed();
    slots_.resolve(statement_);
    statement_.packed.size = 0;
    sync_points_.note(action);
    packer_.add(action, statement_.packed);
    ++parts_.action_count;
    parts_.kinds |= std::uint64_t{1} << index_of(action.kind);
    if (is_collective(action.kind)) checksums_.enter(action);
  }

  Program finish(const TraceSettings& settings, Diagnostics& diagnostics) {
    end_rank();
    const std::vector<CommId> doubtful = checksums_.mismatched();
    const ScannedFile source{.path = parts_.files.front(), .is_text = false};
    IdVector<NameId, NameId> sorted_ids(name_ids_.size());
    for (const auto& [name, id] : name_ids_) sorted_ids[id] = parts_.names.add(name);
    parts_.site_ids.resize(site_codes_.size() + 1, none<SiteId>);
    for (const auto& [site, code] : site_codes_) parts_.site_ids[code] = parts_.sites.add(site);
    parts_.stores.push_back(std::move(store_));
    Program program(std::move(parts_));
    if (!std::ranges::is_sorted(sorted_ids)) renumber_names(program, sorted_ids);
    if (diagnostics.keeps_going() || !findings_.has_errors()) {
      check_program(program, doubtful, settings, diagnostics.keeps_going(), findings_);
    }
    report_findings(findings_, {&source, 1}, &program, diagnostics);
    return program;
  }

 private:
  [[noreturn]] void refuse(std::string message, std::string remedy) const {
    throw Error({.where = {parts_.files.front()}, .message = std::move(message), .remedy = std::move(remedy)});
  }

  void require_one_line(std::string_view name) const {
    if (name.find_first_of("\r\n") != std::string_view::npos) refuse("a name holds a line end", "keep it to one line");
  }

  void end_rank() {
    if (!is_in_rank_) return;
    parts_.ranks[static_cast<std::size_t>(reporter_.place().rank)] = {packer_.finish_rank(), slots_.slot_count()};
    sync_points_.finish_rank(reporter_.place().rank, parts_);
    is_in_rank_ = false;
  }

  /// Adds the comm_create that a trace would need before this action. False if the rank is no member.
  bool declare(const Action& action, const Communicator& comm) {
    CommId& declared = declared_[comm.name];
    if (declared == action.comm) return true;
    if (comm.position_of(reporter_.place().rank) < 0) return false;
    declared = action.comm;
    if (action.kind != ActionKind::no_op || action.no_op != NoOpKind::comm_create) {
      add({.kind = ActionKind::no_op, .no_op = NoOpKind::comm_create, .comm = action.comm}, {});
    }
    return true;
  }

  void follow_regions(Action& action) {
    if (action.kind == ActionKind::enter) regions_.push_back(action.name);
    if (action.kind != ActionKind::leave) return;
    if (regions_.empty()) {
      reporter_.report(problems::no_open_region);
      return;
    }
    action.name = regions_.back();
    regions_.pop_back();
  }

  void name_requests(std::span<const RequestName> requests) {
    Action& action = statement_.action;
    const bool takes_one = takes_request(action.kind) || (is_post(action.kind) && !requests.empty());
    if (takes_one && requests.size() != 1) {
      reporter_.report(problems::not_one_request, keyword_of(action), requests.size());
    }
    action.slot = none<Slot>;
    action.claimed = false;
    statement_.stated_requests = requests.empty() ? RequestSet::all : RequestSet::listed;
    statement_.listed.clear();
    for (const RequestName name : requests) statement_.listed.push_back(RequestKey::named({.value = name}));
    statement_.is_anonymous = requests.empty();
    statement_.key = requests.empty() ? RequestKey() : statement_.listed.front();
    statement_.key_slot = nullptr;
    if (action.kind == ActionKind::test) action.kind = ActionKind::test_any;  // as a trace's `test req=` is read
  }

  /// The bytes are still ours alone.
  static void renumber_names(const Program& program, const IdVector<NameId, NameId>& new_ids) {
    Action action;
    for (Rank rank = 0; rank < program.rank_count(); ++rank) {
      for (ActionCursor cursor = program.first_action(rank); Program::peek(cursor) != ActionKind{packed::end};) {
        ActionCursor start = cursor;
        program.read(cursor, action);
        if (!takes_name(action.kind) || action.name == none<NameId>) continue;
        packed::get_head(start.next, start.line, action);
        auto* name = const_cast<std::uint8_t*>(start.next);
        put_raw(name, new_ids[action.name]);
      }
    }
  }

  Program::Parts parts_;
  std::map<std::string, NameId, std::less<>> name_ids_;
  std::map<CallSite, std::uint32_t> site_codes_;
  ActionStore store_;
  ActionPacker packer_{store_, true, false};
  SyncPointFinder sync_points_{parts_.communicators, packer_};
  Findings findings_;
  LineReporter reporter_{findings_};
  CollectiveChecksums checksums_{parts_.communicators};
  Statement statement_;
  // Of the rank being built.
  bool is_in_rank_ = false;
  RequestSlots slots_{reporter_};
  std::uint32_t site_code_ = 0;
  std::vector<NameId> regions_;
  std::map<std::string, CommId> declared_;
};

ProgramBuilder::ProgramBuilder(Rank rank_count, std::string name)
    : state_(std::make_unique<State>(rank_count, std::move(name))) {}
ProgramBuilder::ProgramBuilder(ProgramBuilder&&) noexcept = default;
ProgramBuilder::~ProgramBuilder() = default;

CommId ProgramBuilder::add_communicator(std::string name, std::vector<Rank> members) {
  return state_->add_communicator({.name = std::move(name), .members = std::move(members)});
}

NameId ProgramBuilder::name_id(std::string_view name) { return state_->name_id(name); }

void ProgramBuilder::set_site(const CallSite& site) { state_->set_site(site); }

void ProgramBuilder::begin_rank(Rank rank) { state_->begin_rank(rank); }

void ProgramBuilder::add(const Action& action, std::span<const RequestName> requests) { state_->add(action, requests); }

void ProgramBuilder::post(const Action& action, std::optional<RequestName> request) {
  add(action, request ? std::span(&*request, 1) : std::span<RequestName>());
}

Action ProgramBuilder::action_of(ActionKind kind, const CollectiveCall& call) {
  return {.kind = kind,
          .comm = call.comm,
          .amount = call.flops,
          .send = call.send,
          .receive = call.receive,
          .collective = {.kind = call.kind, .root = call.root}};
}

Program ProgramBuilder::finish(const TraceSettings& settings, Diagnostics& diagnostics) {
  return state_->finish(settings, diagnostics);
}

}  // namespace mpr
