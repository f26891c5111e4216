#include "output/paje/paje_ranks.h"

#include <fmt/core.h>

namespace mpr {
namespace {

constexpr std::string_view no_size = "NA";
constexpr std::string_view init_colour = "0 1 0";

}  // namespace

PajeRanks::PajeRanks(PajeFile& file, const Scenario& scenario, const PajePlatform* hosts)
    : file_(file),
      scenario_(scenario),
      settings_(scenario.settings.tracing),
      hosts_(hosts),
      container_type_(file.define_container_type(hosts != nullptr ? hosts->host_type() : 0, "MPI")),
      state_type_(file.define_state_type(container_type_, "MPI_STATE")),
      arrow_type_(file.define_link_type(container_type_, container_type_, "MPI_LINK")) {
  if (!settings_.style_of_2013) {  // unused, but they take the aliases that they have in SimGrid's files
    file.define_link_type(container_type_, container_type_, "MIGRATE_LINK");
    file.define_state_type(container_type_, "MIGRATE_STATE");
  }
  if (!scenario.program->has(ActionKind::enter)) return;
  region_type_ = file.define_state_type(container_type_, "REGION");
  for (const std::string& name : scenario.program->names()) quoted_names_.push_back(paje_quoted(name));
}

void PajeRanks::start(Rank rank) {
  // In 2013 a rank is created when it first runs; today all are before any runs.
  const auto first = static_cast<Rank>(depths_.size());
  const Rank end = settings_.style_of_2013 ? rank + 1 : scenario_.program->rank_count();
  for (Rank next = first; next < end; ++next) {
    const HostId host = scenario_.placement[static_cast<std::size_t>(next)];
    const PajeAlias parent = hosts_ != nullptr ? hosts_->container_of(host) : 0;
    first_container_ = file_.create_container(container_type_, parent, fmt::format("rank-{}", next)) - next;
    depths_.emplace_back();
  }
  if (init_ == 0) define_first_values();
  for (Rank next = first; next < end; ++next) {
    if (settings_.style_of_2013 && settings_.computing) {  // that era never popped it, so it is not counted
      file_.sized_event(PajeEvent::push_state, no_size, state_type_, container_of(next), computing_);
    }
    push(next, init_, no_size);
    pop(next);
  }
}

void PajeRanks::define_first_values() {
  const bool old = settings_.style_of_2013;
  if (!old) init_ = file_.define_value(state_type_, "smpi_replay_run_init", init_colour);
  if (settings_.computing) computing_ = file_.define_value(state_type_, "computing", "0 1 1");
  if (settings_.sleeping) sleeping_ = file_.define_value(state_type_, "sleeping", "0 0.5 0.5");
  if (old) init_ = file_.define_value(state_type_, "smpi_replay_init", init_colour);
}

PajeAlias PajeRanks::value_of(const Action& action) {
  PajeAlias& value = action_values_.at(state_index(action));
  if (value == 0) {
    const StateLook look = state_look(action, settings_.style_of_2013);
    value = file_.define_value(state_type_, look.name, look.colour);
  }
  return value;
}

void PajeRanks::push_action(Rank rank, const Action& action) {
  push(rank, value_of(action), settings_.sizes ? state_size(action) : std::string());
}

void PajeRanks::push_wait_all(Rank rank, std::uint32_t requests) {
  push(rank, value_of({.kind = ActionKind::wait_all}), static_cast<double>(requests));
}

void PajeRanks::pop(Rank rank) {
  --depths_of(rank).states;
  pop_state(state_type_, rank);
}

void PajeRanks::pop_state(PajeAlias type, Rank rank) {
  file_.sized_event(PajeEvent::pop_state, "", type, container_of(rank));  // SimGrid leaves a space for the size
}

void PajeRanks::enter_region(Rank rank, NameId name) {
  // The name is its own value: readers would take a defined value that is called "7" for the alias 7.
  ++depths_of(rank).regions;
  file_.sized_event(PajeEvent::push_state, no_size, region_type_, container_of(rank), quoted_names_[index_of(name)]);
}

void PajeRanks::leave_region(Rank rank) {
  if (depths_of(rank).regions == 0) return;
  --depths_of(rank).regions;
  pop_state(region_type_, rank);
}

void PajeRanks::finalize(Rank rank) {
  while (depths_of(rank).regions > 0) leave_region(rank);
  if (finalize_ == 0) {
    const char* name = settings_.style_of_2013 ? "smpi_replay_finalize" : "smpi_replay_run_finalize";
    finalize_ = file_.define_value(state_type_, name, init_colour);
  }
  push(rank, finalize_, no_size);
}

void PajeRanks::exit(Rank rank) {
  if (depths_of(rank).exited) return;
  while (depths_of(rank).states > 0) pop(rank);
  while (depths_of(rank).regions > 0) leave_region(rank);
  depths_of(rank).exited = true;
  file_.destroy_container(container_type_, container_of(rank));
}

}  // namespace mpr
