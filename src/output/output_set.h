#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/output_file.h"

namespace mpr {

/// What the outputs of a replay that did not finish are kept under, so that they replace no whole ones.
inline constexpr std::string_view partial_suffix = ".partial";

enum class Wholeness : std::uint8_t { whole, partial };

/// Opens the outputs of one run, so that none replaces an input or another output.
class OutputSet {
 public:
  /// `inputs` is called only if an output already exists: a million ranks have a million files.
  explicit OutputSet(std::function<std::vector<std::string>()> inputs) : inputs_(std::move(inputs)) {}

  /// Throws Error.
  OutputFile open(const std::string& path);
  void commit(OutputFile& file, const std::string& path, Wholeness wholeness);

  std::vector<std::string> inputs() const { return inputs_(); }
  /// The files that were kept with `partial_suffix`.
  const std::vector<std::string>& partial_files() const { return partial_files_; }

 private:
  void protect_inputs(const std::string& path) const;

  std::function<std::vector<std::string>()> inputs_;
  std::set<std::filesystem::path> opened_;
  std::vector<std::string> partial_files_;
};

}  // namespace mpr
