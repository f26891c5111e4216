"""A runner for tesh files, which pair commands with the output that they must print."""
