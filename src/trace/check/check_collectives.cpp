#include "trace/check/check_collectives.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "trace/problems.h"

namespace mpr {
namespace {

/// The calls that the members of a communicator make at the same position. The checks return whether all is well.
class CallComparison {
 public:
  CallComparison(const Program& program, CommId comm, Findings& findings)
      : program_(program), comm_(comm), members_(program.communicators()[comm].size()), findings_(findings) {
    for (const Rank rank : program.communicators()[comm].members) callers_.push_back({program.first_action(rank)});
  }

  /// False once a member has run out, which is a fault unless all have.
  bool advance() {
    for (Caller& caller : callers_) {
      do {
        caller.ended = !program_.read(caller.cursor, caller.action);
      } while (!caller.ended && (!is_collective(caller.action.kind) || caller.action.comm != comm_));
    }
    const auto going = first_where([&](Rank member) { return !caller(member).ended; });
    const auto ended = first_where([&](Rank member) { return caller(member).ended; });
    if (going && ended && !call(*going).faulty)
      report(problems::missing_collective, *going, keyword_of(call(*going)), *ended, "");
    return !ended;
  }

  bool has_faulty_line() const {
    return first_where([&](Rank member) { return call(member).faulty; }).has_value();
  }
  std::optional<Rank> other_kind() const {
    return first_where([&](Rank member) { return keyword_of(call(member)) != keyword_of(call(0)); });
  }
  void report_kind(Rank odd) {
    report(problems::unlike_collectives, odd, keyword_of(call(odd)), 0, keyword_of(call(0)));
  }

  bool check_roots() {
    const Rank root = call(0).collective.root;
    const auto odd = first_where([&](Rank member) { return call(member).collective.root != root; });
    return !odd || report(problems::unlike_roots, *odd, call(*odd).collective.root, 0, root);
  }

  bool check_sizes() {
    using enum CollectiveKind;
    const Rank root = call(0).collective.root;
    const auto with_all_others = [&](Rank own, auto check) {
      return for_all([&](Rank other) { return other == own || check(other); });
    };
    switch (call(0).collective.kind) {
      case gather:
      case gatherv: return with_all_others(root, [&](Rank from) { return check_transfer(from, root); });
      case scatter:
      case scatterv: return with_all_others(root, [&](Rank to) { return check_transfer(root, to); });
      case allgather:
      case alltoall:
        return for_all([&](Rank member) { return check_same(member, &Action::send, 0); }) &&
               for_all([&](Rank to) { return check_transfer(to == 0 ? members_ - 1 : 0, to); });
      case allgatherv:
        return for_all(
            [&](Rank to) { return with_all_others(to, [&](Rank from) { return check_transfer(from, to); }); });
      case alltoallv:
        return for_all([&](Rank to) { return for_all([&](Rank from) { return check_transfer(from, to); }); });
      case reducescatter:
        return for_all([&](Rank member) {
          return for_all([&](Rank block) { return check_same(member, &Action::receive, block); });
        });
      default: return for_all([&](Rank member) { return check_same(member, &Action::send, 0); });
    }
  }

  bool found_fault() const { return found_fault_; }

 private:
  struct Caller {
    ActionCursor cursor;
    Action action;
    bool ended = false;
  };

  const Caller& caller(Rank member) const { return callers_[static_cast<std::size_t>(member)]; }
  const Action& call(Rank member) const { return caller(member).action; }

  template <class Test>
  std::optional<Rank> first_where(Test test) const {
    for (Rank member = 0; member < members_; ++member) {
      if (test(member)) return member;
    }
    return std::nullopt;
  }
  template <class Check>
  bool for_all(Check check) const {
    return !first_where([&](Rank member) { return !check(member); });
  }

  bool check_same(Rank member, Side Action::* side, Rank block) {
    const Side& own = call(member).*side;
    const Side& first = call(0).*side;
    return own.type.is_unknown() || first.type.is_unknown() || own.bytes_of(block) == first.bytes_of(block) ||
           report(problems::unlike_sizes, member, own.bytes_of(block), 0, first.bytes_of(block));
  }

  bool check_transfer(Rank from, Rank to) {
    const Action& sender = call(from);
    const Action& receiver = call(to);
    const Bytes sent = sender.send.bytes_of(to);
    const Bytes room = receiver.receive.bytes_of(from);
    if (sent == room || sender.send.type.is_unknown() || receiver.receive.type.is_unknown()) return true;
    if (room < sent) return report(problems::short_receive, to, room, from, sent);
    if (!sender.send.counts.empty() || !receiver.receive.counts.empty()) {
      report(problems::long_receive, to, room, from, sent);
      return true;
    }
    // Members that all write a generous receive count still agree.
    const bool agree = sender.collective.scatters() ? sender.receive.bytes() == room : receiver.send.bytes() == sent;
    return agree || report(problems::unlike_sizes, to, room, from, sent);
  }

  /// Returns false, so as to end a check.
  template <class Value>
  bool report(const Problem& problem, Rank member, const Value& value, Rank other,
              const std::type_identity_t<Value>& others) {
    const auto place_of = [&](const ActionCursor& at) {
      return LinePlace{at.line == 0 ? no_file : program_.file_of(at.rank), at.line, at.rank};
    };
    const ActionCursor& here = caller(member).cursor;
    const ActionCursor& there = caller(other).cursor;
    findings_.add_pair(problem, place_of(here), place_of(there), here.rank, value, there.rank, others,
                       keyword_of(call(member)));
    found_fault_ = true;
    return false;
  }

  const Program& program_;
  CommId comm_;
  Rank members_;
  Findings& findings_;
  std::vector<Caller> callers_;
  bool found_fault_ = false;
};

}  // namespace

bool check_collectives(const Program& program, CommId comm, bool checks_sizes, Findings& findings) {
  CallComparison calls(program, comm, findings);
  bool out_of_step = false;
  while (calls.advance()) {
    const std::optional<Rank> odd = calls.other_kind();
    // Twice in a row: a call is missing, and all that follows would differ too.
    if (odd && out_of_step) break;
    out_of_step = odd.has_value();
    if (calls.has_faulty_line()) continue;
    if (odd) {
      calls.report_kind(*odd);
    } else if (calls.check_roots() && checks_sizes) {
      calls.check_sizes();
    }
  }
  return calls.found_fault();
}

}  // namespace mpr
