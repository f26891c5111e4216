// Any text is refused with an Error, or gives some of the platform's hosts.

#include <cstdint>
#include <cstdlib>

#include "platform/hostfile.h"
#include "support/inline_platform.h"
#include "support/scratch_folder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const mpr::ScratchFolder folder;
  static const mpr::Platform platform = mpr::inline_platform(
      "<zone id='Z' routing='Cluster'><host id='a' speed='1f'/><host id='A' speed='1f'/><host id='b:2' speed='1f'/>"
      "<cabinet id='k' prefix='node-' suffix='' radical='0-3,10' speed='1f' bw='1Bps' lat='0'/>"
      "<cabinet id='l' prefix='n1' suffix='.site' radical='7-8' speed='1f' bw='1Bps' lat='0'/></zone>");
  const std::string path = folder.write("hosts", {reinterpret_cast<const char*>(data), size});
  try {
    mpr::Diagnostics diagnostics(mpr::Diagnostics::OnError::keep_going);
    const std::vector<mpr::HostId> slots = mpr::read_hostfile(path, platform, diagnostics);
    if (slots.empty() || mpr::index_of(slots.back()) >= platform.hosts().size()) std::abort();
  } catch (const mpr::Error&) {
    return 0;
  }
  return 0;
}
