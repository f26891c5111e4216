#include "trace/otf2/helper/archive.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <system_error>

namespace mpr::otf2 {
namespace {

using EventCallbacks = std::unique_ptr<OTF2_EvtReaderCallbacks, decltype(&OTF2_EvtReaderCallbacks_Delete)>;

EventCallbacks no_callbacks() { return {OTF2_EvtReaderCallbacks_New(), OTF2_EvtReaderCallbacks_Delete}; }

/// The library would print its own source lines; its result codes say enough.
OTF2_ErrorCode stay_silent(void* /*data*/, const char* /*file*/, std::uint64_t /*line*/, const char* /*function*/,
                           OTF2_ErrorCode code, const char* /*format*/, va_list /*arguments*/) {
  return code;
}

OTF2_Reader* open_anchor(const std::string& anchor) {
  if (access(anchor.c_str(), R_OK) != 0) {
    throw Error({.message = "cannot open the archive: " + std::generic_category().message(errno),
                 .remedy = "name the anchor file, which Score-P calls traces.otf2"});
  }
  OTF2_Error_RegisterCallback(stay_silent, nullptr);
  OTF2_Reader* reader = OTF2_Reader_Open(anchor.c_str());
  if (reader == nullptr || OTF2_Reader_SetSerialCollectiveCallbacks(reader) != OTF2_SUCCESS) {
    throw Error({.message = "this is not an anchor file that OTF2 " OTF2_VERSION " can read",
                 .remedy = "name the traces.otf2 that Score-P wrote; for a newer archive, build with a newer OTF2"});
  }
  return reader;
}

/// In a file that is cut short, the library may read its last chunk again and again, so each read needs a bound.
/// There is none where the archive keeps its locations in some other way.
std::uint64_t more_records_than_fit(const std::string& file) {
  std::error_code gives_the_largest_size;
  return std::filesystem::file_size(file, gives_the_largest_size);
}

/// An exception must not pass through the library's frames, so it waits here.
struct Listener {
  RankTranslator* translator = nullptr;
  std::exception_ptr failure;
};

template <auto Method, class... Fields>
OTF2_CallbackCode on_event(OTF2_LocationRef /*location*/, OTF2_TimeStamp time, std::uint64_t /*position*/, void* data,
                           OTF2_AttributeList* /*attributes*/, Fields... fields) {
  auto* listener = static_cast<Listener*>(data);
  if (listener->failure) return OTF2_CALLBACK_SUCCESS;
  try {
    listener->translator->advance_to(time);
    (listener->translator->*Method)(fields...);
  } catch (const Error&) {
    listener->failure = std::current_exception();
  }
  return OTF2_CALLBACK_SUCCESS;
}

template <class... Fields>
OTF2_CallbackCode count_event(OTF2_LocationRef /*location*/, OTF2_TimeStamp /*time*/, std::uint64_t /*position*/,
                              void* count, OTF2_AttributeList* /*attributes*/, Fields... /*fields*/) {
  ++*static_cast<std::uint64_t*>(count);
  return OTF2_CALLBACK_SUCCESS;
}

}  // namespace

Archive::Archive(const std::string& anchor)
    : reader_(open_anchor(anchor), OTF2_Reader_Close),
      folder_(anchor.substr(0, anchor.rfind('.'))),
      definitions_(read_definitions(reader_.get())) {
  if (char* creator = nullptr; OTF2_Reader_GetCreator(reader_.get(), &creator) == OTF2_SUCCESS) {
    creator_ = creator;
    std::free(creator);
  }
  for (const Process& process : definitions_.ranks) {
    OTF2_Reader_SelectLocation(reader_.get(), process.main.id);
    for (const Location& other : process.others) OTF2_Reader_SelectLocation(reader_.get(), other.id);
  }
  OTF2_Reader_OpenDefFiles(reader_.get());
  OTF2_Reader_OpenEvtFiles(reader_.get());
}

bool Archive::has_all_communication() const {
  bool complete = true;
  return OTF2_Reader_GetBoolProperty(reader_.get(), "OTF2::MPI_COMMUNICATION_COMPLETE", &complete) != OTF2_SUCCESS ||
         complete;
}

void Archive::read_events(const Location& location, RankTranslator& translator) {
  using T = RankTranslator;
  const EventCallbacks owned = no_callbacks();
  OTF2_EvtReaderCallbacks* callbacks = owned.get();
  OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_event<&T::enter>);
  OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_event<&T::leave>);
  OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_event<&T::skip_to>);
  OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, on_event<&T::switch_measurement>);
  OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_event<&T::send>);
  OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_event<&T::receive>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_event<&T::post_send>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(callbacks, on_event<&T::complete_send>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_event<&T::post>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_event<&T::complete_receive>);
  OTF2_EvtReaderCallbacks_SetMpiRequestTestCallback(callbacks, on_event<&T::test_in_vain>);
  OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_event<&T::cancel>);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_event<&T::collective>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks, on_event<&T::post>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks, on_event<&T::complete_collective>);
  Listener listener{.translator = &translator};
  read(location, callbacks, &listener);
  if (listener.failure) std::rethrow_exception(listener.failure);
}

std::uint64_t Archive::count_communication(const Location& location) {
  const EventCallbacks callbacks = no_callbacks();
  OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks.get(), count_event);
  OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks.get(), count_event);
  OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks.get(), count_event);
  OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks.get(), count_event);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks.get(), count_event);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks.get(), count_event);
  std::uint64_t count = 0;
  read(location, callbacks.get(), &count);
  return count;
}

void Archive::read_id_mappings(const Location& location) {
  OTF2_DefReader* mappings = OTF2_Reader_GetDefReader(reader_.get(), location.id);
  // The format lets them be absent, but without Score-P's the events would name the wrong regions and communicators.
  if (mappings == nullptr && !is_from_score_p()) return;
  const std::string file = fmt::format("{}/{}.def", folder_, location.id);
  const std::uint64_t too_many = more_records_than_fit(file);
  std::uint64_t found = 0;
  if (mappings == nullptr ||
      OTF2_Reader_ReadLocalDefinitions(reader_.get(), mappings, too_many, &found) != OTF2_SUCCESS ||
      found == too_many) {
    throw damaged(fmt::format("'{}' is missing or cannot be read", file));
  }
  OTF2_Reader_CloseDefReader(reader_.get(), mappings);
}

void Archive::read(const Location& location, const OTF2_EvtReaderCallbacks* callbacks, void* listener) {
  const std::string file = fmt::format("{}/{}.evt", folder_, location.id);
  OTF2_EvtReader* events = OTF2_Reader_GetEvtReader(reader_.get(), location.id);
  if (events == nullptr) throw damaged(fmt::format("'{}' is missing or cannot be read", file));
  read_id_mappings(location);
  OTF2_Reader_RegisterEvtCallbacks(reader_.get(), events, callbacks, listener);
  const std::uint64_t too_many = more_records_than_fit(file);
  std::uint64_t found = 0;
  if (OTF2_Reader_ReadLocalEvents(reader_.get(), events, too_many, &found) != OTF2_SUCCESS ||
      found < location.event_count || found == too_many) {
    throw damaged(fmt::format("'{}' is cut short, or does not hold its {} events", file, location.event_count));
  }
  OTF2_Reader_CloseEvtReader(reader_.get(), events);
}

}  // namespace mpr::otf2
