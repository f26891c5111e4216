#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace mpr {

/// A buffered output that appears under its name only once it is whole, so that a failure harms no earlier file.
/// The path "-" is standard output; it, pipes and devices are written directly. Every failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(OutputFile&&) noexcept;
  /// Without a commit, leaves nothing behind.
  ~OutputFile();

  void write(std::string_view text);
  void commit();
  /// Keeps what was written under the name plus `suffix`, and leaves the file of the plain name alone.
  void commit_with_suffix(std::string_view suffix);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mpr
