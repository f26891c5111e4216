#pragma once

#include <string>

#include "cli/command_line.h"

namespace mpr {

// What `record` and `calibrate` have in common.

void add_host_speed_option(CommandLine& line, std::string help, double& speed);

/// Parses the arguments, and returns the command after "--". Refuses them if that or the -o option is missing.
Arguments parse_launch(const CommandLine& line, const Arguments& arguments, const std::string& output);

}  // namespace mpr
