#include "cli/commands.h"

mpr::ExitStatus mpr::convert_command(const Arguments& /*arguments*/) { throw Error({.message = "convert is not built yet"}); }
