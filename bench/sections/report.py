"""A report's time and memory beside those of a plain replay."""

from bench.harness import MIB, Bench, print_table
from bench.workloads import SUITE


def run(bench: Bench) -> None:
    workloads = {name: bench.workload(name) for name in SUITE}
    many = bench.size(10_000, 27)
    workloads[f"halo, {many:,} ranks"] = bench.workload("halo", ranks=many, steps=bench.size(20, 1))

    rows = []
    for name, workload in workloads.items():
        with bench.written(workload) as case:
            plain = bench.mpireplay(case)
            text = bench.mpireplay(case, subcommand="report")
            full = bench.mpireplay(case, "--json", "report.json", "--html", "report.html", subcommand="report")
            page_bytes = (case.folder / "report.html").stat().st_size
        rows.append([name, f"{plain.wall:.3f}", f"{plain.peak / MIB:.0f}", f"{text.wall / plain.wall:.1f}x",
                     f"{full.wall / plain.wall:.1f}x", f"{full.peak / MIB:.0f}", f"{page_bytes / 1e6:.1f}"])
    print_table(["workload", "replay s", "MiB", "report", "with JSON and HTML", "MiB", "page MB"], rows)
