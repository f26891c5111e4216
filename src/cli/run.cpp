#include "cli/commands.h"

mpr::ExitStatus mpr::run_command(const Arguments& /*arguments*/) { throw Error({.message = "run is not built yet"}); }
