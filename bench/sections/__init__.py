"""Each module here is a section of the benchmark, with a one-line docstring and a function run(bench: Bench)."""
