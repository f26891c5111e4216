#include "cli/commands.h"

int main() { return static_cast<int>(mpr::ExitStatus::bad_input); }
