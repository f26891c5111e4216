#pragma once

namespace mpr {

/// From now on Ctrl-C, SIGTERM and SIGHUP end the program at once with a message, and a closed pipe or a file size
/// limit is an ordinary write error.
void handle_signals();

/// While one exists, those signals only set `interrupted`, so that the work can stop in good order.
/// A second Ctrl-C still ends the program at once.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
};

/// May be called from any thread.
bool interrupted();

/// What shells expect of a program that a signal has ended: 128 plus the signal's number.
int interrupted_status();

}  // namespace mpr
