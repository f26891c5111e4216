#include "platform/platform_file.h"

#include "base/text_input.h"
#include "platform/xml/platform_reader.h"

namespace mpr {

PlatformFile::PlatformFile(const std::string& path)
    : PlatformFile(path, read_text(path, "platform", max_platform_bytes)) {}

PlatformFile::PlatformFile(const std::string& path, std::string text)
    : xml_(std::make_shared<XmlFiles>(path, std::move(text))) {}

std::vector<Assignment> PlatformFile::config() const { return read_config(*xml_); }

Platform PlatformFile::build(const PlatformSettings& settings, Diagnostics& diagnostics,
                             const PlatformLimits& limits) const {
  PlatformBuilder builder(settings, limits);
  read_platform(*xml_, builder, diagnostics);
  return std::move(builder).finish();
}

}  // namespace mpr
