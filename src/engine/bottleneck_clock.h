#pragma once

#include <vector>

#include "engine/share_records.h"

namespace mpr {

/// Adds up, for each resource, the time during which it holds back at least one flow.
class BottleneckClock {
 public:
  void enable(std::size_t resource_count) { records_.resize(resource_count); }
  bool enabled() const { return !records_.empty(); }

  bool is_running(share::ResourceId resource) const { return records_[resource].flows > 0; }

  /// From `now` on the resource holds back `change` more flows.
  void count(share::ResourceId resource, int change, Seconds now) {
    Record& record = records_[resource];
    if (record.flows == 0 || record.flows + change == 0) record = {record.total_at(now), now, record.flows};
    record.flows += change;
  }

  std::vector<Seconds> totals(Seconds now) const {
    std::vector<Seconds> totals;
    totals.reserve(records_.size());
    for (const Record& record : records_) totals.push_back(record.total_at(now));
    return totals;
  }

 private:
  struct Record {
    Seconds total = 0;
    Seconds since = 0;
    int flows = 0;

    Seconds total_at(Seconds now) const { return flows > 0 ? total + (now - since) : total; }
  };

  IdVector<share::ResourceId, Record> records_;
};

}  // namespace mpr
