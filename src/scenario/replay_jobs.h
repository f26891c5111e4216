#pragma once

#include <vector>

#include "scenario/what_if.h"

namespace mpr {

/// For each job, in order. The list may be shorter.
using JobObservers = std::vector<std::vector<Observer*>>;

/// Replays all the variant's jobs together, with its noise and its background traffic.
MachineResult replay_jobs(const Variant& variant, const JobObservers& observers = {}, KeepGoing keep_going = {},
                          Metering metering = Metering::as_settings_say, unsigned threads = 1);

/// Replays one of them with the machine to itself: on the same hosts, from the same start and with the same noise, but
/// without other jobs or background traffic.
ReplayResult replay_alone(const Variant& variant, std::size_t job, KeepGoing keep_going = {});

}  // namespace mpr
