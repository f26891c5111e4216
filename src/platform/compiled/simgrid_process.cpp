#include "platform/compiled/simgrid_process.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "base/diagnostic.h"
#include "base/private_file.h"
#include "base/words.h"
#include "platform/compiled/protocol.h"

namespace mpr {
namespace {

[[noreturn]] void become_simgrid(const char* module_path, int socket, int output) {
  constexpr int own_socket = 3;
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(socket, own_socket);
  closefrom(own_socket + 1);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGINT, SIG_DFL);
  void* module = dlopen(module_path, RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "mpireplay_serve_platform");
  if (entry == nullptr) {
    dprintf(STDERR_FILENO, "%s%s\n", std::string(simgrid_fault_mark).c_str(), dlerror());
  } else {
    // Were an exception to leave, the child would go on as a second copy of the program.
    [&]() noexcept { reinterpret_cast<decltype(&mpireplay_serve_platform)>(entry)(own_socket); }();
  }
  _exit(0);
}

}  // namespace

SimGridProcess::SimGridProcess(const std::string& path) {
  const std::optional<std::string> module = simgrid_module();
  if (!module) {
    throw Error({{path},
                 "a compiled platform needs SimGrid, and this mpireplay was built without it",
                 "install libsimgrid-dev and build mpireplay again, or describe the platform in XML"});
  }
  std::array<int, 2> ends = {-1, -1};
  output_ = memfd_create("simgrid-output", MFD_CLOEXEC);
  if (output_ >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) process_ = fork();
  if (process_ == 0) become_simgrid(module->c_str(), ends[1], output_);
  if (process_ < 0) {
    const std::string reason = std::generic_category().message(errno);
    for (const int descriptor : {output_, ends[0], ends[1]}) close(descriptor);
    throw Error({{path}, fmt::format("cannot start a process for SimGrid: {}", reason), "look at `ulimit -a`"});
  }
  close(ends[1]);
  socket_ = ends[0];
  channel_ = Channel(socket_);
}

SimGridProcess::~SimGridProcess() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  close(socket_);
  close(output_);
}

std::string SimGridProcess::last_words() const {
  constexpr off_t most_read = 65536;
  std::string text(most_read, '\0');
  const ssize_t size =
      pread(output_, text.data(), most_read, std::max<off_t>(0, lseek(output_, 0, SEEK_END) - most_read));
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  const std::size_t mark = text.find(simgrid_fault_mark);
  if (mark == std::string::npos) return "it crashed";
  std::string_view said = trimmed(std::string_view(text).substr(mark + simgrid_fault_mark.size()));
  return std::string(take_until(said, '\n'));
}

std::optional<std::string> simgrid_module() { return private_file("libmpireplay_simgrid.so"); }

}  // namespace mpr
