#include "cli/commands.h"

mpr::ExitStatus mpr::report_command(const Arguments& /*arguments*/) { throw Error({.message = "report is not built yet"}); }
