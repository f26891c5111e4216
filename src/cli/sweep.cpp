#include "cli/commands.h"

mpr::ExitStatus mpr::sweep_command(const Arguments& /*arguments*/) { throw Error({.message = "sweep is not built yet"}); }
