#include "platform/routing/routings.h"
#include "platform/routing/trip.h"

namespace mpr {
namespace {

class FullRouting : public Routing {
 public:
  explicit FullRouting(EdgeTable edges) : edges_(std::move(edges)) {}

  void cross(const Crossing& crossing, Trip& trip) const override {
    if (const Edge* edge = edges_.find(crossing.from, crossing.to)) {
      trip.leg(crossing.source, edge->entry);
      trip.take(*edge);
      trip.leg(edge->exit, crossing.destination);
    } else if (crossing.joins_zones()) {
      trip.fail(crossing, "declare a <zoneRoute> between the two zones");
    } else if (crossing.from == crossing.to) {
      trip.loop_back();
    }
  }

 private:
  EdgeTable edges_;
};

}  // namespace

std::unique_ptr<Routing> make_full_routing(EdgeTable edges) { return std::make_unique<FullRouting>(std::move(edges)); }

}  // namespace mpr
