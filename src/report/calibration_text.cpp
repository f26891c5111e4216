#include "report/calibration_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/figures.h"
#include "report/table.h"

namespace mpr {

std::string calibration_text(const NetworkMeasurement& measurement, const Calibration& calibration) {
  Table table = {.columns = {{"Bytes"}, {"Measured"}, {"Model"}, {"Error"}, {"MPI_Send"}, {"MPI_Isend"}, {"MPI_Recv"}}};
  double worst_error = 0;
  for (const SizeSample& sample : measurement.samples) {
    const double error = calibration.error_at(sample);
    worst_error = std::max(worst_error, std::abs(error));
    const bool is_detached = sample.size < measurement.detached_below;
    table.rows.push_back({count_cell(sample.size),
                          time_cell(sample.one_way),
                          time_cell(calibration.one_way(sample.size)),
                          {.text = fmt::format("{:+.1f}%", 100 * error)},
                          is_detached ? time_cell(sample.send) : Cell{},
                          time_cell(sample.isend),
                          is_detached ? time_cell(sample.receive) : Cell{}});
  }
  return fmt::format(
      "Half a ping-pong, and the time inside each call:\n{}\n"
      "Error of the fit: mean {}, worst {}\n"
      "Eager below {} bytes; rendezvous from {} bytes; best bandwidth {}/s\n",
      to_text(table, 2), percent_text(calibration.mean_error(measurement)), percent_text(worst_error),
      count_text(measurement.eager_below), count_text(measurement.detached_below), bytes_text(calibration.bandwidth));
}

}  // namespace mpr
