#include "output/paje/paje_file.h"

#include <fmt/core.h>

namespace mpr {

PajeFile::PajeFile(BufferedWriter& output, std::filesystem::path spill_folder, const TracingSettings& settings)
    : output_(output),
      held_(std::move(spill_folder)),
      clock_(settings.decimals),
      style_of_2013_(settings.style_of_2013),
      sizes_(settings.sizes),
      destroys_containers_(settings.destroys_containers) {}

PajeAlias PajeFile::define_container_type(PajeAlias parent, std::string_view name) {
  definitions_ += fmt::format("0 {} {} {}\n", ++last_type_, parent, name);
  return last_type_;
}

PajeAlias PajeFile::define_variable_type(PajeAlias container_type, std::string_view name, std::string_view colour) {
  definitions_ += fmt::format("1 {} {} {} \"{}\"\n", ++last_type_, container_type, name, colour);
  return last_type_;
}

PajeAlias PajeFile::define_state_type(PajeAlias container_type, std::string_view name) {
  definitions_ += fmt::format("2 {} {} {}\n", ++last_type_, container_type, name);
  return last_type_;
}

PajeAlias PajeFile::define_link_type(PajeAlias start_type, PajeAlias end_type, std::string_view name) {
  definitions_ += fmt::format("4 {} 0 {} {} {}\n", ++last_type_, start_type, end_type, name);
  return last_type_;
}

PajeAlias PajeFile::define_value(PajeAlias state_type, std::string_view name, std::string_view colour) {
  definitions_ += fmt::format("5 {} {} {} \"{}\"\n", ++last_type_, state_type, name, colour);
  return last_type_;
}

PajeAlias PajeFile::create_container(PajeAlias type, PajeAlias parent, std::string_view name) {
  definitions_ += fmt::format("6 {} {} {} {} {}\n", time(), ++last_container_, type, parent, paje_quoted(name));
  return last_container_;
}

void PajeFile::destroy_container(PajeAlias type, PajeAlias container) {
  release_all();
  releases_this_instant_ = true;
  if (destroys_containers_) output_.write(fmt::format("7 {} {} {}\n", time(), type, container));
}

void PajeFile::advance(Seconds now) {
  write_definitions();
  if (releases_this_instant_) release_all();
  releases_this_instant_ = releases_this_instant_ && now == now_;
  now_ = now;
}

void PajeFile::release_all() {
  write_definitions();
  held_.release(held_.end(), output_);
}

void PajeFile::write_definitions() {
  output_.write(definitions_);
  definitions_.clear();
}

}  // namespace mpr
