#pragma once

#include <optional>
#include <vector>

#include "output/paje/paje_file.h"
#include "platform/platform.h"

namespace mpr {

/// The hosts and links of a Paje file, with their capacities, their neighbours and their use.
class PajePlatform {
 public:
  static bool is_wanted(const TracingSettings& settings);

  PajePlatform(PajeFile& file, const Platform& platform, const TracingSettings& settings);

  PajeAlias host_type() const { return hosts_.type; }
  PajeAlias container_of(HostId host) const { return hosts_.first + index_of(host); }

  void set_usage(HostId host, double rate) { set_usage(hosts_, index_of(host), rate); }
  void set_usage(LinkId link, double rate) { set_usage(links_, index_of(link), rate); }
  /// Ends all use, and destroys the containers.
  void close();

 private:
  /// The hosts or the links. Their containers have consecutive aliases.
  struct Resources {
    PajeAlias type = 0;
    PajeAlias first = 0;
    PajeAlias used_variable = 0;  ///< 0 if their use is not shown.
    std::vector<std::optional<double>> rates;
  };

  void add_hosts(bool with_usage);
  void add_links(bool with_usage);
  void add_topology();
  void set_usage(Resources& resources, std::size_t index, double rate);
  template <class Id>
  void close(Resources& resources);

  PajeFile& file_;
  const Platform& platform_;
  Resources hosts_;
  Resources links_;
};

}  // namespace mpr
