#include "output/replayable_trace.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/output_file.h"
#include "trace/write_program.h"

namespace mpr {
namespace {

void refuse_folder_of_inputs(const std::string& folder, std::span<const std::string> inputs) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (!fs::is_directory(folder, absent)) return;
  for (const std::string& input : inputs) {
    if (!fs::equivalent(fs::canonical(input, absent).parent_path(), folder, absent)) continue;
    throw Error({.message = fmt::format("the traces would go into '{}', which holds the input '{}'", folder, input),
                 .remedy = "give the output another name"});
  }
}

bool is_stream(const std::string& path) {
  std::error_code absent;
  return path == "-" || path.starts_with("/dev/std") || std::filesystem::is_other(path, absent);
}

}  // namespace

ReplayableTrace::ReplayableTrace(std::string path, bool one_file, std::span<const std::string> inputs)
    : path_(std::move(path)), one_file_(one_file || is_stream(path_)) {
  refuse_to_overwrite(path_, inputs);
  if (!one_file_) refuse_folder_of_inputs(path_ + "_files", inputs);
  if (!is_stream(path_)) const OutputFile trial(path_);
}

void ReplayableTrace::write(const Program& program) const {
  if (one_file_) return write_trace(program, path_);
  write_traces(program, path_);
}

}  // namespace mpr
