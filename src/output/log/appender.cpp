#include "output/log/appender.h"

#include <algorithm>

namespace mpr {
namespace {

class FileAppender : public Appender {
 public:
  FileAppender(std::string path, OutputSet& outputs)
      : path_(std::move(path)), outputs_(outputs), file_(outputs.open(path_)), writer_(file_.writer()) {}

  void write(std::string_view line) override { writer_.write(line); }
  void flush() override { writer_.flush(); }
  void commit(Wholeness wholeness) override { outputs_.commit(file_, path_, wholeness); }

  std::uint64_t size() const { return writer_.size(); }

 private:
  std::string path_;
  OutputSet& outputs_;
  OutputFile file_;
  BufferedWriter& writer_;
};

/// Goes on in a new file once one has reached the size. Their number replaces the % of the name, or else follows it.
class SplitAppender : public Appender {
 public:
  SplitAppender(AppenderSpec spec, OutputSet& outputs) : spec_(std::move(spec)), outputs_(outputs) { open_next(); }

  void write(std::string_view line) override {
    if (part_->size() >= spec_.size) {
      part_->commit(Wholeness::whole);
      open_next();
    }
    part_->write(line);
  }
  void commit(Wholeness wholeness) override { part_->commit(wholeness); }

 private:
  void open_next() {
    std::string path = spec_.path;
    path.replace(std::min(path.find('%'), path.size()), 1, std::to_string(parts_++));
    part_ = std::make_unique<FileAppender>(path, outputs_);
  }

  AppenderSpec spec_;
  OutputSet& outputs_;
  std::unique_ptr<FileAppender> part_;
  std::uint64_t parts_ = 0;
};

/// Starts again at the top of the file once it has reached the size, and marks where the newest line ends.
class RollingAppender : public Appender {
 public:
  RollingAppender(const AppenderSpec& spec, OutputSet& outputs) : size_(spec.size), file_(spec.path, outputs) {}

  void write(std::string_view line) override {
    if (newer_.size() >= size_) {
      older_.swap(newer_);
      newer_.clear();
    }
    newer_ += line;
  }

  void commit(Wholeness wholeness) override {
    file_.write(newer_);
    file_.write("\n[End of log]\n");
    const std::size_t last_overwritten = older_.find('\n', newer_.size());
    if (last_overwritten != std::string::npos) file_.write(std::string_view(older_).substr(last_overwritten + 1));
    file_.commit(wholeness);
  }

 private:
  std::uint64_t size_;
  FileAppender file_;
  std::string newer_;
  std::string older_;
};

}  // namespace

std::unique_ptr<Appender> open_appender(const AppenderSpec& spec, OutputSet& outputs) {
  switch (spec.kind) {
    case AppenderSpec::Kind::file: return std::make_unique<FileAppender>(spec.path, outputs);
    case AppenderSpec::Kind::rolling_file: return std::make_unique<RollingAppender>(spec, outputs);
    case AppenderSpec::Kind::split_file: return std::make_unique<SplitAppender>(spec, outputs);
    case AppenderSpec::Kind::standard_error: break;
  }
  return std::make_unique<FileAppender>("/dev/stderr", outputs);
}

}  // namespace mpr
