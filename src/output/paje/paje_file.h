#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/types.h"
#include "output/number_text.h"
#include "output/paje/held_text.h"
#include "output/paje/paje_header.h"

namespace mpr {

/// Types and state values share one count of aliases, and containers have another. 0 is the root of both.
using PajeAlias = std::int64_t;

enum class PajeEvent : std::uint8_t {
  set_variable = 8,
  add_variable = 9,
  subtract_variable = 10,
  push_state = 12,
  pop_state = 13,
  start_link = 15,
  end_link = 16,
};

/// The lines of a Paje file, in SimGrid's order: definitions go out as they are made, while timed events are held
/// until a container is destroyed or the caller releases them.
class PajeFile {
 public:
  PajeFile(BufferedWriter& output, std::filesystem::path spill_folder, const TracingSettings& settings);

  PajeAlias define_container_type(PajeAlias parent, std::string_view name);
  PajeAlias define_variable_type(PajeAlias container_type, std::string_view name, std::string_view colour);
  PajeAlias define_state_type(PajeAlias container_type, std::string_view name);
  PajeAlias define_link_type(PajeAlias start_type, PajeAlias end_type, std::string_view name);
  PajeAlias define_value(PajeAlias state_type, std::string_view name, std::string_view colour);
  PajeAlias create_container(PajeAlias type, PajeAlias parent, std::string_view name);
  void destroy_container(PajeAlias type, PajeAlias container);

  /// An event at the present time. Fields are integers, doubles or text; at most one is as long as a name.
  template <class... Fields>
  void event(PajeEvent kind, const Fields&... fields) {
    char* out = put_integer(held_.reserve(longest_line), static_cast<int>(kind));
    out = put_field(out, time());
    ((out = put_field(out, fields)), ...);
    held_.filled_to(put(out, "\n"));
  }

  /// For the events that have a last field Size under tracing/smpi/display-sizes.
  template <class Size, class... Fields>
  void sized_event(PajeEvent kind, const Size& size, const Fields&... fields) {
    if (sizes_) return event(kind, fields..., size);
    event(kind, fields...);
  }

  bool is_style_of_2013() const { return style_of_2013_; }
  /// The place after the latest event.
  std::uint64_t place() const { return held_.end(); }
  /// Writes the events up to `mark` ahead of the definitions of the present instant.
  void release_before_definitions(std::uint64_t mark) { held_.release(mark, output_); }
  void advance(Seconds now);
  void release_all();

 private:
  static constexpr std::size_t longest_line = longest_paje_name + 2 * longest_fixed + 256;

  static char* put_field(char* out, std::string_view text) { return put(put(out, " "), text); }
  static char* put_field(char* out, std::integral auto number) { return put_integer(put(out, " "), number); }
  static char* put_field(char* out, double number) { return put_fixed(put(out, " "), number); }
  /// A field that writes itself, in at most 100 bytes.
  static char* put_field(char* out, const std::invocable<char*> auto& write) { return write(put(out, " ")); }

  std::string_view time() { return style_of_2013_ && now_ == 0 ? "0" : clock_.at(now_); }
  void write_definitions();

  BufferedWriter& output_;
  HeldText held_;
  std::string definitions_;  ///< Of the present instant.
  ClockText clock_;
  bool style_of_2013_;
  bool sizes_;
  bool destroys_containers_;
  Seconds now_ = 0;
  bool releases_this_instant_ = true;  ///< At time 0, and after a destruction.
  PajeAlias last_type_ = 0;
  PajeAlias last_container_ = 0;
};

}  // namespace mpr
