#include "trace/compile/claims.h"

#include <cstdint>
#include <optional>
#include <unordered_map>

namespace mpr {
namespace {

/// The posts of one key that no wait has claimed. Those before the latest guess may have been collected by it.
class UnclaimedPosts {
 public:
  void add(std::uint32_t post) { posts_.push_back(post); }

  /// The oldest post since the latest guess, or else the newest before it. None is older than `first_pending`.
  std::optional<std::uint32_t> claim(std::uint32_t first_since_guess, std::uint32_t first_pending) {
    for (; fresh_ < posts_.size() && posts_[fresh_] < first_since_guess; ++fresh_) posts_[doubtful_++] = posts_[fresh_];
    std::optional<std::uint32_t> post;
    if (fresh_ < posts_.size()) {
      post = posts_[fresh_++];
    } else if (doubtful_ > 0 && posts_[doubtful_ - 1] >= first_pending) {
      post = posts_[--doubtful_];
    }
    if (fresh_ == posts_.size()) posts_.resize(fresh_ = doubtful_);
    return post;
  }

 private:
  /// Up to `doubtful_`, those before the latest guess; from `fresh_` on, those not looked at yet.
  std::vector<std::uint32_t> posts_;
  std::size_t doubtful_ = 0;
  std::size_t fresh_ = 0;
};

}  // namespace

std::vector<bool> find_claims(Interpreter& interpreter, const RankLines& lines) {
  std::vector<bool> claimed;
  std::unordered_map<RequestKey, UnclaimedPosts, RequestKey::Hash> unclaimed;
  std::uint32_t first_since_guess = 0;
  std::uint32_t first_pending = 0;
  const auto claim = [&](const RequestKey& key) {
    if (const auto post = unclaimed[key].claim(first_since_guess, first_pending)) claimed[*post] = true;
  };

  for (interpreter.start(lines); const Statement* statement = interpreter.next();) {
    const Action& action = statement->action;
    const auto posts = static_cast<std::uint32_t>(claimed.size());
    if (is_post(action.kind)) {
      unclaimed[statement->key].add(posts);
      claimed.push_back(false);
    } else if (action.kind == ActionKind::wait) {
      claim(statement->key);
    } else if (takes_request_set(action.kind) && action.requests != RequestSet::listed) {
      first_since_guess = posts;
      if (action.requests == RequestSet::all) first_pending = posts;
    } else if (action.kind == ActionKind::wait_all) {
      for (const RequestKey& key : statement->listed) claim(key);
    }
  }
  return claimed;
}

}  // namespace mpr
