#include "platform/routing/routings.h"
#include "platform/routing/trip.h"

namespace mpr {
namespace {

class FullRouting : public Routing {
 public:
  explicit FullRouting(EdgeTable edges) : edges_(std::move(edges)) {}

  void cross(const Passage& passage, Trip& trip) const override {
    if (const Edge* edge = edges_.find(passage.from, passage.to)) {
      trip.leg(passage.source, edge->entry);
      trip.take(*edge);
      trip.leg(edge->exit, passage.destination);
    } else if (passage.joins_zones()) {
      trip.fail(passage, "declare a <zoneRoute> between the two zones");
    } else if (passage.from == passage.to) {
      trip.loop_back();
    }
  }

 private:
  EdgeTable edges_;
};

}  // namespace

std::unique_ptr<Routing> make_full_routing(EdgeTable edges) { return std::make_unique<FullRouting>(std::move(edges)); }

}  // namespace mpr
