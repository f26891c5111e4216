#include "cli/commands.h"

mpr::ExitStatus mpr::check_command(const Arguments& /*arguments*/) { throw Error({.message = "check is not built yet"}); }
