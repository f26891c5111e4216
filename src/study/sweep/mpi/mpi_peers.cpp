// Results need no checking: by default MPI ends all the processes on any error.

#include <mpi.h>

#include "study/sweep/peers.h"

namespace mpr {
namespace {

class MpiPeers final : public Peers {
 public:
  MpiPeers() {
    MPI_Comm_rank(MPI_COMM_WORLD, &self_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, self_, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count_on_this_machine_);
    MPI_Comm_free(&machine);
  }

  int self() const override { return self_; }
  int count() const override { return count_; }
  int count_on_this_machine() const override { return count_on_this_machine_; }

  void send(int receiver, std::string_view text) override {
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, receiver, 0, MPI_COMM_WORLD);
  }

  std::optional<Letter> poll() override {
    int found = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    if (found == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Letter letter{.sender = status.MPI_SOURCE, .text = std::string(length, ' ')};
    MPI_Recv(letter.text.data(), length, MPI_CHAR, letter.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return letter;
  }

  void leave() override { MPI_Finalize(); }

 private:
  int self_ = 0;
  int count_ = 1;
  int count_on_this_machine_ = 1;
};

}  // namespace
}  // namespace mpr

mpr::Peers* mpireplay_join_peers() {
  int level = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  return level >= MPI_THREAD_SERIALIZED ? new mpr::MpiPeers : nullptr;
}
