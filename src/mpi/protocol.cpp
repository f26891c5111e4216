#include "mpi/protocol.h"

#include <fmt/core.h>

namespace mpr {

Protocol::Protocol(const JobContext& job, const Messages& messages)
    : job_(job),
      settings_(job.settings.mpi),
      messages_(messages),
      connections_(job.settings.uses_connections() ? std::make_unique<Connections>(job, messages) : nullptr) {}

void Protocol::depart(MessageId id) {
  const Post& post = messages_[id].post;
  try {
    job_.engine.transfer(job_.placement[post.envelope.source], job_.placement[post.envelope.destination], post.bytes,
                         job_.tokens.of(id));
  } catch (const ReplayFailure& failure) {
    fail_with_line(failure, id);
  }
}

Protocol::Sent Protocol::send_by_connection(MessageId id, bool matched) {
  try {
    return {matched || connections_->is_eager(messages_[id].post), connections_->send(id, matched)};
  } catch (const ReplayFailure& failure) {
    fail_with_line(failure, id);
  }
}

bool Protocol::match_by_connection(MessageId id) {
  connections_->match(id);
  return !connections_->is_eager(messages_[id].post);
}

void Protocol::fail_with_line(const ReplayFailure& failure, MessageId id) const {
  const Post& post = messages_[id].post;
  Diagnostic diagnostic = failure.diagnostic();
  diagnostic.notes.push_back(
      {job_.program.source_line(post.envelope.source, post.line),
       fmt::format("rank {} sends to rank {} here", post.envelope.source, post.envelope.destination)});
  throw ReplayFailure(diagnostic);
}

}  // namespace mpr
