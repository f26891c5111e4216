#include "cli/commands.h"

mpr::ExitStatus mpr::diff_command(const Arguments& /*arguments*/) { throw Error({.message = "diff is not built yet"}); }
