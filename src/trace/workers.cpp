#include "trace/workers.h"

#include <algorithm>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

namespace mpr {

unsigned reading_threads(unsigned wanted) {
  return wanted > 0 ? wanted : std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
}

void run_workers(std::size_t count, const std::function<void(std::size_t worker)>& work) {
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < count; ++worker) {
    try {
      others.push_back(std::async(std::launch::async, std::cref(work), worker));
    } catch (const std::system_error&) {
      break;
    }
  }
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace mpr
