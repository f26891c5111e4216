#include "output/output_set.h"

#include <fmt/core.h>

#include "base/diagnostic.h"

namespace mpr {

OutputFile OutputSet::open(const std::string& path) {
  protect_inputs(path);
  protect_inputs(path + std::string(partial_suffix));
  OutputFile file(path);
  if (!file.is_direct() && !opened_.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second) {
    throw Error({.message = fmt::format("two outputs are named '{}'", path), .remedy = "give each its own name"});
  }
  return file;
}

void OutputSet::commit(OutputFile& file, const std::string& path, Wholeness wholeness) {
  if (wholeness == Wholeness::whole || file.is_direct()) return file.commit();
  file.commit_with_suffix(partial_suffix);
  partial_files_.push_back(path + std::string(partial_suffix));
}

void OutputSet::protect_inputs(const std::string& path) const {
  std::error_code absent;
  if (std::filesystem::exists(path, absent)) refuse_to_overwrite(path, inputs_());
}

}  // namespace mpr
