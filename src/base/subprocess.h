#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace mpr {

struct ProcessRequest {
  std::vector<std::string> words;                  ///< The program, sought on the PATH, then its arguments.
  std::map<std::string, std::string> environment;  ///< Set on top of our own.
  bool captures_output = false;
  /// Asked now and then, unless output is still being captured. Once it is true, the program is sent SIGTERM.
  std::function<bool()> should_stop;
  std::string folder;    ///< Where it runs, if not in ours.
  std::string log_file;  ///< If named, takes its standard output and standard error.
};

struct ProcessResult {
  int status = 0;      ///< As a shell gives it: 128 + N after signal N.
  std::string output;  ///< Standard output, if it was captured.
};

/// Runs a program to its end, with no shell. Throws Error if it cannot be started.
ProcessResult run_process(const ProcessRequest& request);

}  // namespace mpr
