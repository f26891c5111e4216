#include "cli/commands.h"

mpr::ExitStatus mpr::calibrate_command(const Arguments& /*arguments*/) { throw Error({.message = "calibrate is not built yet"}); }
