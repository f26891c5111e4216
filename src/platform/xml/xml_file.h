#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace mpr {

/// One parsed file, which can tell the line of any name in it.
class XmlFile {
 public:
  /// Throws Error if `text` is not well-formed.
  XmlFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  pugi::xml_node root() const { return document_; }
  /// Null if the file is a fragment that some other file includes.
  pugi::xml_node platform() const;
  /// The node whose children an <include> stands for.
  pugi::xml_node content() const { return platform().empty() ? root() : platform(); }

  SourceLine where(pugi::xml_node node) const;
  SourceLine where(pugi::xml_attribute attribute) const;

 private:
  SourceLine line_at(std::ptrdiff_t offset) const;

  std::string path_;
  std::string text_;
  std::string parsed_text_;  ///< The parser writes into it, and names point into it.
  std::vector<std::size_t> line_starts_;
  pugi::xml_document document_;
};

/// A platform file with all that it includes.
class XmlFiles {
 public:
  /// Throws Error unless the files are well-formed, and the first is a platform of a known version.
  XmlFiles(const std::string& path, std::string text);

  const std::deque<XmlFile>& all() const { return files_; }
  const XmlFile& included_by(pugi::xml_node include) const { return *includes_.at(include); }
  bool is_version_3() const { return is_version_3_; }

 private:
  void read_version();
  void read_includes(const XmlFile& file, std::vector<std::string>& chain);

  std::deque<XmlFile> files_;
  std::map<pugi::xml_node, const XmlFile*> includes_;
  std::size_t bytes_ = 0;
  bool is_version_3_ = false;
};

/// Finds an attribute in any letter case.
pugi::xml_attribute attribute_of(pugi::xml_node node, std::string_view name);

/// The first that exists of: `name` itself, `name` in each of `folders`, and `name` beside `neighbour`. Else the last.
std::string locate_file(std::string_view name, std::span<const std::string> folders, const std::string& neighbour);

}  // namespace mpr
