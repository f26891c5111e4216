// write_otf2 FOLDER CREATOR: writes FOLDER/traces.otf2 with the OTF2 library, from lines on standard input.
//
//   ranks N | thread RANK | comm MEMBER... | globalcomm MEMBER... | selfcomm | intercomm
//   LOCATION MICROSECONDS EVENT FIELD...
//
// Locations and communicators are numbered as they are defined; `ranks` defines N locations and the world.
// An event's fields are those of the library's writer, but that a region is given by its name.
// One named NAME@LINE starts on that line of the file "my app.c".

#include <otf2/otf2.h>

#include <cstdint>
#include <iostream>
#include <iterator>
#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Numbers = std::vector<std::uint64_t>;

Numbers numbers_in(std::istream& line) { return {std::istream_iterator<std::uint64_t>(line), {}}; }

Numbers first_numbers(std::uint64_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

class ArchiveWriter {
 public:
  ArchiveWriter(const char* folder, const char* creator)
      : archive_(OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN,
                                   OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE)) {
    OTF2_Archive_SetFlushCallbacks(archive_, &flush_, nullptr);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive_);
    OTF2_Archive_SetCreator(archive_, creator);
    OTF2_Archive_OpenEvtFiles(archive_);
    definitions_ = OTF2_Archive_GetGlobalDefWriter(archive_);
    OTF2_GlobalDefWriter_WriteClockProperties(definitions_, 1000000, 0, 0, OTF2_UNDEFINED_TIMESTAMP);
    OTF2_GlobalDefWriter_WriteString(definitions_, 0, "");
    OTF2_GlobalDefWriter_WriteString(definitions_, 1, "my app.c");
  }

  void define(const std::string& what, const Numbers& fields) {
    if (what == "ranks") {
      process_of_ = first_numbers(fields.at(0));
      group(OTF2_GROUP_TYPE_COMM_LOCATIONS, process_of_);
      comm(group(OTF2_GROUP_TYPE_COMM_GROUP, process_of_));
    }
    if (what == "thread") process_of_.push_back(fields.at(0));
    if (what == "comm") comm(group(OTF2_GROUP_TYPE_COMM_GROUP, fields));
    if (what == "globalcomm") comm(group(OTF2_GROUP_TYPE_COMM_GROUP, fields, OTF2_GROUP_FLAG_GLOBAL_MEMBERS));
    if (what == "selfcomm") comm(group(OTF2_GROUP_TYPE_COMM_SELF, {}));
    if (what == "intercomm") OTF2_GlobalDefWriter_WriteInterComm(definitions_, comm_count_++, 0, 1, 1, 0, 0);
  }

  OTF2_ErrorCode event(OTF2_LocationRef location, std::istream& line) {
    OTF2_EvtWriter* out = OTF2_Archive_GetEvtWriter(archive_, location);
    OTF2_TimeStamp time = 0;
    std::string kind;
    line >> time >> kind;
    if (kind == "enter") return OTF2_EvtWriter_Enter(out, nullptr, time, region(line));
    if (kind == "leave") return OTF2_EvtWriter_Leave(out, nullptr, time, region(line));
    Numbers f = numbers_in(line);
    f.resize(6);
    if (kind == "flush") return OTF2_EvtWriter_BufferFlush(out, nullptr, time, f[0]);
    if (kind == "off") return OTF2_EvtWriter_MeasurementOnOff(out, nullptr, time, OTF2_MEASUREMENT_OFF);
    if (kind == "on") return OTF2_EvtWriter_MeasurementOnOff(out, nullptr, time, OTF2_MEASUREMENT_ON);
    if (kind == "send") return OTF2_EvtWriter_MpiSend(out, nullptr, time, f[0], f[1], f[2], f[3]);
    if (kind == "recv") return OTF2_EvtWriter_MpiRecv(out, nullptr, time, f[0], f[1], f[2], f[3]);
    if (kind == "isend") return OTF2_EvtWriter_MpiIsend(out, nullptr, time, f[0], f[1], f[2], f[3], f[4]);
    if (kind == "isend_done") return OTF2_EvtWriter_MpiIsendComplete(out, nullptr, time, f[0]);
    if (kind == "irecv") return OTF2_EvtWriter_MpiIrecvRequest(out, nullptr, time, f[0]);
    if (kind == "irecv_done") return OTF2_EvtWriter_MpiIrecv(out, nullptr, time, f[0], f[1], f[2], f[3], f[4]);
    if (kind == "tested") return OTF2_EvtWriter_MpiRequestTest(out, nullptr, time, f[0]);
    if (kind == "cancelled") return OTF2_EvtWriter_MpiRequestCancelled(out, nullptr, time, f[0]);
    if (kind == "collective") return OTF2_EvtWriter_MpiCollectiveEnd(out, nullptr, time, f[0], f[1], f[2], f[3], f[4]);
    if (kind == "icollective") return OTF2_EvtWriter_NonBlockingCollectiveRequest(out, nullptr, time, f[0]);
    if (kind != "icollective_done") return OTF2_ERROR_INVALID_ARGUMENT;
    return OTF2_EvtWriter_NonBlockingCollectiveComplete(out, nullptr, time, f[0], f[1], f[2], f[3], f[4], f[5]);
  }

  OTF2_ErrorCode close() {
    OTF2_Archive_OpenDefFiles(archive_);
    for (OTF2_LocationRef location = 0; location < process_of_.size(); ++location) {
      OTF2_EvtWriter* events = OTF2_Archive_GetEvtWriter(archive_, location);
      std::uint64_t count = 0;
      OTF2_EvtWriter_GetNumberOfEvents(events, &count);
      OTF2_Archive_CloseEvtWriter(archive_, events);
      OTF2_Archive_CloseDefWriter(archive_, OTF2_Archive_GetDefWriter(archive_, location));
      OTF2_GlobalDefWriter_WriteLocation(definitions_, location, 0, OTF2_LOCATION_TYPE_CPU_THREAD, count,
                                         process_of_[location]);
    }
    OTF2_Archive_CloseDefFiles(archive_);
    OTF2_Archive_CloseEvtFiles(archive_);
    return OTF2_Archive_Close(archive_);
  }

 private:
  OTF2_GroupRef group(OTF2_GroupType type, const Numbers& members, OTF2_GroupFlag flags = OTF2_GROUP_FLAG_NONE) {
    OTF2_GlobalDefWriter_WriteGroup(definitions_, group_count_, 0, type, OTF2_PARADIGM_MPI, flags, members.size(),
                                    members.data());
    return group_count_++;
  }

  void comm(OTF2_GroupRef members) {
    OTF2_GlobalDefWriter_WriteComm(definitions_, comm_count_++, 0, members, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  }

  OTF2_RegionRef region(std::istream& line) {
    std::string name;
    std::getline(line >> std::ws, name);
    const auto [entry, is_new] = regions_.try_emplace(name, regions_.size());
    const OTF2_RegionRef id = entry->second;
    if (is_new) {
      const std::size_t at = name.find('@');
      const std::uint32_t first_line = at == std::string::npos ? 0 : std::stoul(name.substr(at + 1));
      OTF2_GlobalDefWriter_WriteString(definitions_, id + 2, name.substr(0, at).c_str());
      OTF2_GlobalDefWriter_WriteRegion(definitions_, id, id + 2, id + 2, 0, OTF2_REGION_ROLE_FUNCTION,
                                       name.starts_with("MPI_") ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER,
                                       OTF2_REGION_FLAG_NONE, 1, first_line, first_line);
    }
    return id;
  }

  OTF2_FlushCallbacks flush_ = {
      [](void*, OTF2_FileType, OTF2_LocationRef, void*, bool) -> OTF2_FlushType { return OTF2_FLUSH; }, nullptr};
  OTF2_Archive* archive_;
  OTF2_GlobalDefWriter* definitions_ = nullptr;
  Numbers process_of_;
  std::map<std::string, OTF2_RegionRef> regions_;
  OTF2_GroupRef group_count_ = 0;
  OTF2_CommRef comm_count_ = 0;
};

}  // namespace

int main(int count, char** words) try {
  if (count != 3) throw std::invalid_argument("usage: write_otf2 FOLDER CREATOR < LINES");
  ArchiveWriter writer(words[1], words[2]);
  for (std::string text; std::getline(std::cin, text);) {
    std::istringstream line(text);
    std::string first;
    if (!(line >> first)) continue;
    if (first.front() > '9') {
      writer.define(first, numbers_in(line));
    } else if (writer.event(std::stoul(first), line) != OTF2_SUCCESS) {
      throw std::invalid_argument("cannot write: " + text);
    }
  }
  return writer.close() == OTF2_SUCCESS ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
