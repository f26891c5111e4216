#include "recorder/requests.h"

#include <optional>
#include <string>

namespace mpr::recorder {
namespace {

constexpr std::string_view request_key = "req=";

/// Empty while the request is under way.
std::optional<MPI_Status> outcome_of(MPI_Request handle) {
  int is_complete = 0;
  MPI_Status status{};
  PMPI_Request_get_status(handle, &is_complete, &status);
  return is_complete != 0 ? std::optional(status) : std::nullopt;
}

}  // namespace

void Requests::start(MPI_Request handle, std::span<const Line> lines) { active_.emplace(handle, post(lines)); }

void Requests::exchange(std::span<const Line> lines) {
  for (const Post& posted : post(lines).posts) completed_names_.push_back(posted.name);
  write_wait();
}

bool Requests::start_persistent(MPI_Request handle) {
  const auto found = persistent_.find(handle);
  if (found == persistent_.end()) return false;
  start(handle, {&found->second, 1});
  return true;
}

void Requests::match(MPI_Message message, const Line& receive) { matched_[message] = post({&receive, 1}); }

void Requests::receive_matched(MPI_Message message, MPI_Request handle) {
  if (auto found = matched_.extract(message)) active_.emplace(handle, std::move(found.mapped()));
}

void Requests::note_cancel(MPI_Request handle) {
  if (const auto found = oldest(handle); found != active_.end()) found->second.is_cancelling = true;
}

void Requests::complete(MPI_Request handle, const MPI_Status& status) {
  const auto found = oldest(handle);
  if (found == active_.end()) return;
  const bool took_place = settle(found->second, status);
  for (const Post& posted : found->second.posts) {
    if (took_place) {
      completed_names_.push_back(posted.name);
    } else {
      free_names_.push(posted.name);
    }
  }
  active_.erase(found);
}

void Requests::write_wait() {
  if (completed_names_.empty()) return;
  Line line(completed_names_.size() == 1 ? "wait" : "waitall");
  line.number(completed_names_.front(), request_key);
  for (const int name : std::span(completed_names_).subspan(1)) line.and_number(name);
  trace_.write(line);
  for (const int name : completed_names_) free_names_.push(name);
  completed_names_.clear();
}

void Requests::free(MPI_Request handle) {
  persistent_.erase(handle);
  const auto found = oldest(handle);
  if (found == active_.end()) return;
  const std::optional<MPI_Status> status = outcome_of(handle);
  if (status) settle(found->second, *status);
  for (const Post& posted : found->second.posts) {
    if (!status && found->second.is_cancelling) trace_.retract(posted.line);
    trace_.erase_end(posted.line, request_key.size() + std::to_string(posted.name).size());
    free_names_.push(posted.name);
  }
  active_.erase(found);
}

void Requests::retract_unmatched_receives() {
  for (const auto& [handle, active] : active_) {
    if (const std::optional<MPI_Status> status = outcome_of(handle)) {
      settle(active, *status);
    } else if (active.posts.size() == 1 && active.posts.front().line.receives) {
      trace_.retract(active.posts.front().line);
    }
  }
}

Requests::Active Requests::post(std::span<const Line> lines) {
  Active active;
  for (const Line& line : lines) {
    if (free_names_.empty()) free_names_.push(name_count_++);
    const int name = free_names_.top();
    free_names_.pop();
    active.posts.push_back({.line = trace_.write(line.non_blocking().number(name, request_key)), .name = name});
  }
  return active;
}

Requests::ActiveByHandle::iterator Requests::oldest(MPI_Request handle) {
  const auto found = active_.lower_bound(handle);
  return found != active_.end() && found->first == handle ? found : active_.end();
}

bool Requests::settle(const Active& active, const MPI_Status& status) {
  int is_cancelled = 0;
  if (active.is_cancelling) PMPI_Test_cancelled(&status, &is_cancelled);
  for (const Post& posted : active.posts) {
    if (is_cancelled != 0) {
      trace_.retract(posted.line);
    } else {
      trace_.resolve(posted.line, status);
    }
  }
  return is_cancelled == 0;
}

}  // namespace mpr::recorder
