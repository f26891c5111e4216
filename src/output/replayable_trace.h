#pragma once

#include <span>
#include <string>

#include "trace/program.h"

namespace mpr {

/// Where a program is to be written again as text: a list with a folder of traces beside it, or one file.
class ReplayableTrace {
 public:
  /// Standard output is always one file. Throws Error if it cannot be written, or would replace one of the `inputs`.
  ReplayableTrace(std::string path, bool one_file, std::span<const std::string> inputs);

  void write(const Program& program) const;

 private:
  std::string path_;
  bool one_file_;
};

}  // namespace mpr
