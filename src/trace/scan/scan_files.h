#pragma once

#include <vector>

#include "trace/scan/scanned_file.h"
#include "trace/scan/trace_files.h"
#include "trace/scan/word_pool.h"

namespace mpr {

struct ScanOptions {
  bool keep_text = false;
  unsigned threads = 1;
};

/// Tokenizes all the traces, in parallel: by file, and by block where files are fewer than threads.
std::vector<ScannedFile> scan_files(TraceFiles& files, const ScanOptions& options, WordPool& words);

}  // namespace mpr
