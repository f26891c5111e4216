#include "cli/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <string_view>

namespace mpr {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<int> deferrals = 0;
std::atomic<int> received_signal = 0;

void on_interrupt(int signal) {
  // timeout(1) and batch systems send SIGTERM more than once without meaning to be more urgent.
  const bool insists = received_signal.exchange(signal) == SIGINT && signal == SIGINT && isatty(STDERR_FILENO) != 0;
  if (deferrals > 0 && !insists) return;
  std::string_view message = "\r\x1b[Kmpireplay: interrupted\n";
  if (isatty(STDERR_FILENO) == 0) message.remove_prefix(message.find('m'));
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(interrupted_status());
}

/// A signal that our parent ignores, as nohup does, stays ignored.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, on_interrupt);
  // Unlike SIG_IGN, a handler is not passed on to the programs that we start.
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, [](int) {});
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }
DeferredInterrupts::~DeferredInterrupts() { --deferrals; }

bool interrupted() { return received_signal != 0; }
int interrupted_status() { return 128 + received_signal; }

}  // namespace mpr
