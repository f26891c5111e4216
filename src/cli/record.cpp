#include "cli/commands.h"

mpr::ExitStatus mpr::record_command(const Arguments& /*arguments*/) { throw Error({.message = "record is not built yet"}); }
