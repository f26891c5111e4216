#include "base/subprocess.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>
// Boost 1.74's headers count on those above.
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/pipe.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/start_dir.hpp>

#include "base/diagnostic.h"

namespace mpr {
namespace {

namespace bp = boost::process;

Error cannot_run(const std::string& program, const std::error_code& error) {
  return Error({.message = fmt::format("cannot run '{}': {}", program, error.message()),
                .remedy = "check that it is installed and on the PATH"});
}

/// Runs in the child, before it becomes the program.
void end_with_parent(pid_t parent) {
  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

template <class... Redirections>
bp::child start_process(const ProcessRequest& request, Redirections&&... redirections) {
  const std::string& name = request.words.front();
  bp::environment environment = boost::this_process::environment();
  // Boost 1.74's operator[] reads past the end of any entry that is shorter than the name.
  for (const auto& [variable, value] : request.environment) environment.set(variable, value);
  const auto in_child = [&, parent = getpid()](auto& executor) {
    end_with_parent(parent);
    // The library's search_path() needs Boost.Filesystem, whose static form cannot go into our shared library. It would
    // also put a full path in argv[0], which Open MPI takes for --prefix.
    execvpe(name.c_str(), executor.cmd_line, executor.env);
    if (name.find('/') == std::string::npos) executor.exe = "";  // The library fails in turn, and reports it.
  };
  return bp::child(bp::exe = name, bp::args = std::vector(request.words.begin() + 1, request.words.end()), environment,
                   bp::start_dir = request.folder.empty() ? "." : request.folder,
                   std::forward<Redirections>(redirections)..., bp::extend::on_exec_setup = in_child);
}

std::string read_to_end(bp::pipe& pipe) {
  std::string text;
  std::array<char, 65536> block{};
  while (const int length = pipe.read(block.data(), block.size())) text.append(block.data(), length);
  return text;
}

int wait_for(bp::child child, const std::function<bool()>& should_stop) {
  while (should_stop && child.running()) {
    if (should_stop()) {
      kill(child.id(), SIGTERM);
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::error_code status_is_lost;  // Where SIGCHLD is ignored.
  child.wait(status_is_lost);
  const int status = status_is_lost ? 0 : child.native_exit_code();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ProcessResult run_process(const ProcessRequest& request) try {
  if (!request.log_file.empty()) {
    return {wait_for(start_process(request, (bp::std_out & bp::std_err) > request.log_file), request.should_stop)};
  }
  if (!request.captures_output) return {wait_for(start_process(request), request.should_stop)};
  bp::pipe pipe;
  bp::child child = start_process(request, bp::std_out > pipe);
  std::string output = read_to_end(pipe);
  return {wait_for(std::move(child), request.should_stop), std::move(output)};
} catch (const std::system_error& failure) {
  throw cannot_run(request.words.front(), failure.code());
}

struct BackgroundProcess::Child : bp::child {
  using child::child;
};

BackgroundProcess::BackgroundProcess(const std::string& program, int input, int output) try
    : child_(std::make_unique<Child>(bp::exe = program, bp::posix::fd.bind(STDOUT_FILENO, output),
                                     bp::posix::fd.bind(STDERR_FILENO, output),
                                     bp::posix::fd.bind(STDIN_FILENO, input))) {
} catch (const std::system_error& failure) {
  throw cannot_run(program, failure.code());
}

BackgroundProcess::~BackgroundProcess() {
  // The library's own terminate() does not wait, and would leave a zombie.
  kill(child_->id(), SIGKILL);
  std::error_code ignored;
  child_->wait(ignored);
}

}  // namespace mpr
