#pragma once

#include <memory>
#include <string_view>

#include "output/log/log_spec.h"
#include "output/output_set.h"

namespace mpr {

/// Takes whole log lines. Every failure throws Error.
class Appender {
 public:
  virtual ~Appender() = default;

  virtual void write(std::string_view line) = 0;
  /// Empties the buffer of a stream, so that what others write to it comes in the right place.
  virtual void flush() {}
  virtual void commit(Wholeness wholeness) = 0;
};

std::unique_ptr<Appender> open_appender(const AppenderSpec& spec, OutputSet& outputs);

}  // namespace mpr
