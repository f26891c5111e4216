#include "base/subprocess.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <string_view>
#include <system_error>
#include <thread>

#include "base/diagnostic.h"

namespace mpr {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!changes.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns 0 or an errno. A negative `output` leaves the child our standard output.
int spawn(const ProcessRequest& request, int output, pid_t& child) {
  std::vector<std::string> words = request.words;
  std::vector<std::string> environment = environment_with(request.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!request.log_file.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, request.log_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  if (!request.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, request.folder.c_str());
  const int error = posix_spawnp(&child, words.front().c_str(), &actions, nullptr, null_terminated(words).data(),
                                 null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> block{};
  while (true) {
    const ssize_t length = TEMP_FAILURE_RETRY(read(descriptor, block.data(), block.size()));
    if (length <= 0) return text;
    text.append(block.data(), static_cast<std::size_t>(length));
  }
}

int wait_for(pid_t child, const std::function<bool()>& should_stop) {
  int status = 0;
  while (should_stop && !should_stop()) {
    if (waitpid(child, &status, WNOHANG) != 0) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (should_stop) kill(child, SIGTERM);
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status;
}

Error cannot_run(const std::string& program, int error) {
  return Error({.message = fmt::format("cannot run '{}': {}", program, std::generic_category().message(error)),
                .remedy = "check that it is installed and on the PATH"});
}

}  // namespace

ProcessResult run_process(const ProcessRequest& request) {
  std::array<int, 2> ends = {-1, -1};
  if (request.captures_output && pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_run(request.words.front(), errno);
  pid_t child = 0;
  const int error = spawn(request, ends[1], child);

  ProcessResult result;
  if (request.captures_output) {
    close(ends[1]);
    result.output = read_to_end(ends[0]);
    close(ends[0]);
  }
  if (error != 0) throw cannot_run(request.words.front(), error);

  const int status = wait_for(child, request.should_stop);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace mpr
