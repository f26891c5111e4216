#include "base/diagnostic.h"

#include <gtest/gtest.h>

#include "base/nearest_name.h"

namespace mpr {
namespace {

TEST(Diagnostic, ShowsPlaceTextNotesAndRemedy) {
  const Diagnostic fault{.where = {"a.txt", 3, "0 send 1 0 10"},
                         .message = "too long",
                         .remedy = "shorten it",
                         .notes = {{{"b.txt", 2}, "received here"}}};
  EXPECT_EQ(to_text(fault),
            "a.txt:3: error: too long\n"
            "    | 0 send 1 0 10\n"
            "b.txt:2: note: received here\n"
            "  remedy: shorten it\n");
}

TEST(Diagnostic, EscapesControlCharacters) {
  EXPECT_EQ(to_text({.message = "no host 'a\x1b[2J\n'"}), "mpireplay: error: no host 'a\\x1b[2J\\x0a'\n");
}

TEST(Diagnostic, CutsAnEndlessWordShort) {
  EXPECT_EQ(to_text({.message = std::string(5000, 'x')}), "mpireplay: error: " + std::string(2000, 'x') + "...\n");
}

TEST(Diagnostics, ErrorsStopUnlessToldToKeepGoing) {
  EXPECT_THROW(Diagnostics().error({.message = "bad"}), Error);
  Diagnostics all(Diagnostics::OnError::keep_going);
  all.error({.message = "bad"});
  all.warn({.message = "odd"});
  EXPECT_EQ(all.count(Severity::error), 1U);
  EXPECT_EQ(all.count(Severity::warning), 1U);
}

TEST(NearestName, FindsSlipsAndNothingElse) {
  const auto nearest = [](std::string_view word) {
    NearestName search(word);
    for (const char* name : {"barrier", "bcast", "send", "isend"}) search.offer(name);
    return search.name();
  };
  EXPECT_EQ(nearest("barier"), "barrier");
  EXPECT_EQ(nearest("SNED"), "send");
  EXPECT_EQ(nearest("frobnicate"), "");
}

}  // namespace
}  // namespace mpr
