#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mpr {

enum class ExitStatus : std::uint8_t { done = 0, failed = 1, bad_input = 2 };
enum class Severity : std::uint8_t { notice, warning, error };

/// A place in a user's file. Any part may be missing: an empty name or text, or number 0.
struct SourceLine {
  std::string file;
  std::uint64_t number = 0;
  std::string text;
};

/// A further place that takes part in a fault.
struct Note {
  SourceLine where;
  std::string message;
};

/// What is wrong, where, and what to do about it. Messages and remedies start in lower case and have no full stop.
struct Diagnostic {
  SourceLine where;
  std::string message;
  std::string remedy;
  std::vector<Note> notes;
  Severity severity = Severity::error;
};

/// `text` with its control characters escaped: a user's text must not steer the terminal, or pass for a line of ours.
std::string printable(std::string_view text);

/// The compiler-style text that users see, ending in a newline. Control characters in it are escaped.
std::string to_text(const Diagnostic& diagnostic);

/// A fault in the user's input or surroundings. Our own mistakes are assertions.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic, ExitStatus status = ExitStatus::bad_input);

  const Diagnostic& diagnostic() const { return diagnostic_; }
  ExitStatus status() const { return status_; }

 private:
  Diagnostic diagnostic_;
  ExitStatus status_;
};

/// Gathers what a stage has to say, in order. Not thread-safe.
class Diagnostics {
 public:
  enum class OnError : std::uint8_t { stop, keep_going };

  explicit Diagnostics(OnError on_error = OnError::stop) : on_error_(on_error) {}

  void notice(Diagnostic diagnostic) { add(std::move(diagnostic), Severity::notice); }
  void warn(Diagnostic diagnostic) { add(std::move(diagnostic), Severity::warning); }
  /// For a fault that the caller can read past. Throws Error, unless told to keep going.
  void error(Diagnostic diagnostic);

  bool keeps_going() const { return on_error_ == OnError::keep_going; }
  std::size_t count(Severity severity) const;
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  void add(Diagnostic diagnostic, Severity severity);

  OnError on_error_;
  std::vector<Diagnostic> all_;
};

}  // namespace mpr
