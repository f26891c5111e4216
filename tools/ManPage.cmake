# Writes mpireplay.1. Subcommands and options come from the program's own --help, so that the two cannot drift apart.
#   cmake -D program=PATH -D version=VERSION -P ManPage.cmake

function(help_of out)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(to_roff variable)
  string(REPLACE "\\" "\\e" text "${${variable}}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")  # text, not requests
  string(REGEX REPLACE "^Usage: ([^\n]*)" ".B \\1" text "${text}")
  string(REGEX REPLACE "\n\n([^\n]*:)\n(  -)" "\n\n.I \\1\n\\2" text "${text}")  # a group of options
  string(REGEX REPLACE "\n  (-[^ \n]*( [^ \n]+)*)(  +|\n    +)?" "\n.TP\n.B \\1\n" text "${text}")  # an option
  string(REGEX REPLACE "\n  +" "\n.br\n" text "${text}")  # an example
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(REPLACE "\n.PP\n.br\n" "\n.PP\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "\"" "\\(dq" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

help_of(overview)
string(REGEX MATCH "Subcommands:(\n  [^\n]+)+" listed "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${listed}")
list(TRANSFORM names STRIP)

# What follows run's own options is shared by every subcommand that replays, and is printed once.
help_of(run_help run)
string(REGEX REPLACE "^.*\nOptions:(\n [^\n]+)+" "" shared "${run_help}")

foreach(name IN LISTS names)
  help_of(help ${name})
  if(NOT name STREQUAL run)
    string(REPLACE "${shared}" "\n\nIt also takes the flags of run that say what to replay.\n" help "${help}")
  endif()
  to_roff(help)
  string(APPEND subcommands ".SS ${name}\n${help}")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/mpireplay.1.in mpireplay.1 @ONLY)
file(TOUCH mpireplay.1)
