#pragma once

#include <string>

#include "platform/platform.h"
#include "platform/xml/xml_file.h"

namespace mpr {

/// Fills `document` with what the files say, in version 4.1, but for their profiles. They must hold no fault.
void copy_as_modern(const XmlFiles& files, pugi::xml_document& document);

/// Writes that document to `path`, with the profiles of `platform`, which was built from the files.
void write_modern_platform(const XmlFiles& files, const Platform& platform, const std::string& path);

}  // namespace mpr
