#include "cli/commands.h"

mpr::ExitStatus mpr::crosscheck_command(const Arguments& /*arguments*/) { throw Error({.message = "crosscheck is not built yet"}); }
