#pragma once

#include <cstddef>
#include <functional>

namespace mpr {

/// The cores that we may use, up to a number that keeps descriptors and address space small.
unsigned usable_cores();

/// Calls `work(worker)` at once for each worker below `count`, worker 0 on this thread, and rethrows what one throws.
/// If the system refuses threads, fewer run: the workers must share their work out as they go.
void run_workers(std::size_t count, const std::function<void(std::size_t worker)>& work);

}  // namespace mpr
