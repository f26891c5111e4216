#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "output/log/appender.h"
#include "output/log/log_spec.h"

namespace mpr {

/// Writes the lines of one category and priority.
class LogChannel {
 public:
  bool is_on() const { return !targets_.empty(); }

  void write(Seconds now, const Speaker& speaker, std::string_view message) {
    for (Target& target : targets_) target.appender->write(target.layout.line(now, speaker, message));
  }

 private:
  friend class Log;
  struct Target {
    LogLayout layout;
    Appender* appender;
  };

  std::vector<Target> targets_;
};

/// SimGrid's log. It opens an appender when a channel first needs it, and outlives its channels.
class Log {
 public:
  Log(LogSpec spec, OutputSet& outputs) : spec_(std::move(spec)), outputs_(outputs) {}

  LogChannel channel(std::string_view category, Priority priority);
  /// To be called before anything else is written to standard error or output.
  void flush();
  void commit(Wholeness wholeness);

 private:
  LogSpec spec_;
  OutputSet& outputs_;
  std::map<AppenderSpec, std::unique_ptr<Appender>> appenders_;
};

}  // namespace mpr
