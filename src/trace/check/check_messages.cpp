#include "trace/check/check_messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "trace/problems.h"

namespace mpr {
namespace {

/// A send or a receive, among those of one destination.
struct MessageEnd {
  CommId comm;
  std::int32_t tag;
  Rank source;
  std::uint32_t line;
  std::int64_t count;
  Datatype type;
};

class MessagePairing {
 public:
  MessagePairing(const Program& program, bool checks_sizes, Findings& findings)
      : program_(program), checks_sizes_(checks_sizes), findings_(findings) {}

  void check_all() {
    std::vector<std::vector<MessageEnd>> sends(static_cast<std::size_t>(program_.rank_count()));
    for (Rank rank = 0; rank < program_.rank_count(); ++rank) {
      for_each_action(program_, rank, [&](const Action& action) {
        if (!sends_message(action.kind)) return;
        const Side& side = action.send;
        if (action.faulty) {
          faulty_senders_.insert(rank);
        } else if (side.peer != null_process) {
          sends[static_cast<std::size_t>(side.peer)].push_back(
              {action.comm, side.tag, rank, action.line, side.count, side.type});
        }
      });
    }
    for (receiver_ = 0; std::vector<MessageEnd> & inbound : sends) {
      check_receiver(std::move(inbound));
      ++receiver_;
    }
  }

 private:
  using Channel = std::tuple<CommId, std::int32_t, Rank>;

  /// All that one wildcard could take shares its channel.
  Channel channel_of(const MessageEnd& end) const {
    if (wildcards_.contains({end.comm, any_tag})) return {end.comm, any_tag, any_source};
    return {end.comm, end.tag, wildcards_.contains({end.comm, end.tag}) ? any_source : end.source};
  }

  void check_receiver(std::vector<MessageEnd> sends) {
    std::vector<MessageEnd> receives;
    bool has_faulty_receive = false;
    wildcards_.clear();
    for_each_action(program_, receiver_, [&](const Action& action) {
      if (!receives_message(action.kind)) return;
      const Side& side = action.receive;
      has_faulty_receive |= action.faulty;
      if (action.faulty || side.peer == null_process) return;
      if (side.peer == any_source || side.tag == any_tag) wildcards_.emplace(action.comm, side.tag);
      receives.push_back({action.comm, side.tag, side.peer, action.line, side.count, side.type});
    });
    // A faulty line may have been meant for any channel, and would shift all its pairs.
    if (!has_faulty_receive) pair_up(std::move(sends), std::move(receives));
  }

  void pair_up(std::vector<MessageEnd> sends, std::vector<MessageEnd> receives) {
    const auto channel = [this](const MessageEnd& end) { return channel_of(end); };
    const auto order = [&](const MessageEnd& end) { return std::tuple(channel(end), end.line, end.source); };
    std::ranges::sort(sends, {}, order);
    std::ranges::sort(receives, {}, order);
    std::vector<MessageEnd> unreceived;
    std::vector<MessageEnd> unsent;
    auto send = sends.begin();
    for (const MessageEnd& receive : receives) {
      for (; send != sends.end() && channel(*send) < channel(receive); ++send) unreceived.push_back(*send);
      const bool is_wild = std::get<2>(channel(receive)) == any_source;
      const bool is_sound = is_wild ? faulty_senders_.empty() : !faulty_senders_.contains(receive.source);
      if (send == sends.end() || channel(*send) != channel(receive)) {
        if (is_sound) unsent.push_back(receive);
        continue;
      }
      if (is_sound && !is_wild && checks_sizes_) check_fit(*send, receive);
      ++send;
    }
    unreceived.insert(unreceived.end(), send, sends.end());
    report_leftovers(std::move(unreceived), unsent);
  }

  void check_fit(const MessageEnd& send, const MessageEnd& receive) {
    if (receive.count < 0 || receive.type.is_unknown()) return;
    const Bytes sent = send.count * send.type.size;
    const Bytes room = receive.count * receive.type.size;
    const LinePlace here = place_of(receiver_, receive);
    if (room < sent) {
      findings_.add_pair(problems::short_receive, here, place_of(send.source, send), receiver_, room, send.source,
                         sent);
    } else if (sent > 0 && send.type.id != receive.type.id && !send.type.is_untyped() && !receive.type.is_untyped()) {
      findings_.add_pair(problems::unlike_datatypes, here, place_of(send.source, send), receiver_, int{receive.type.id},
                         send.source, int{send.type.id});
    }
  }

  void report_leftovers(std::vector<MessageEnd> unreceived, const std::vector<MessageEnd>& unsent) {
    constexpr std::size_t most_near_misses = 100;
    for (std::size_t index = 0; const MessageEnd& receive : unsent) {
      const auto is_near = [&](const MessageEnd& send) {
        return int{send.comm != receive.comm} + int{send.tag != receive.tag && receive.tag != any_tag} +
                   int{send.source != receive.source && receive.source != any_source} ==
               1;
      };
      const auto near = index++ < most_near_misses ? std::ranges::find_if(unreceived, is_near) : unreceived.end();
      if (near == unreceived.end()) {
        findings_.add(problems::never_sent, place_of(receiver_, receive), receiver_);
      } else {
        report_near_miss(*near, receive);
        unreceived.erase(near);
      }
    }
    for (const MessageEnd& send : unreceived)
      findings_.add(problems::never_received, place_of(send.source, send), receiver_);
  }

  void report_near_miss(const MessageEnd& send, const MessageEnd& receive) {
    const auto difference = [&](const MessageEnd& end) {
      if (send.comm != receive.comm) return fmt::format("it on '{}'", program_.communicators()[end.comm].name);
      if (send.tag != receive.tag && receive.tag != any_tag) return fmt::format("tag {}", end.tag);
      return &end == &send ? std::string("one") : fmt::format("it from rank {}", end.source);
    };
    findings_.add_pair(problems::near_miss, place_of(receiver_, receive), place_of(send.source, send), send.source,
                       difference(send), receiver_, difference(receive));
  }

  LinePlace place_of(Rank rank, const MessageEnd& end) const { return {program_.file_of(rank), end.line, rank}; }

  const Program& program_;
  bool checks_sizes_;
  Findings& findings_;
  std::set<Rank> faulty_senders_;
  Rank receiver_ = 0;
  std::set<std::pair<CommId, std::int32_t>> wildcards_;  ///< The tags of the receiver's wildcard receives.
};

}  // namespace

void check_messages(const Program& program, bool checks_sizes, Findings& findings) {
  MessagePairing(program, checks_sizes, findings).check_all();
}

}  // namespace mpr
