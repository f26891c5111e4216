"""Dense traffic: one all-to-all, on full nodes and on a fat tree, beside a message of the halo"""

import os
from dataclasses import replace

from bench.harness import MIB, Bench, print_table
from bench.workloads import Workload, cluster

CORES = 64
MEMORY_FOR_4096_RANKS = 8 * 1024 * MIB


def on_full_nodes(workload: Workload) -> Workload:
    hosts = max(1, workload.ranks // CORES)
    figures = f'core="{CORES}" bw="12.5GBps" lat="1us" loopback_bw="20GBps" loopback_lat="100ns"'
    return replace(workload, zone=cluster(hosts, figures), hosts=hosts)


def run(bench: Bench) -> None:
    with bench.written(bench.workload("halo")) as case:
        halo_message = bench.mpireplay(case).cpu / case.messages
    small, large, huge = (bench.workload("transpose", ranks=bench.size(n, 16), steps=1) for n in (256, 1024, 4096))
    cases = [(f"nodes of {CORES}", on_full_nodes(large), "0"), ("fat tree", small, "0"), ("fat tree", large, "0"),
             ("fat tree", large, "0.01")]
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >= MEMORY_FOR_4096_RANKS:
        cases.append(("fat tree", huge, "0.01"))
    rows = []
    for machine, workload, tolerance in cases:
        with bench.written(workload) as case:
            cost = bench.mpireplay(case, "--tolerance", tolerance, runs=1)
        message = cost.cpu / case.messages
        rows.append([machine, f"{workload.ranks:,}", tolerance, f"{cost.simulated_time:.6f}", f"{cost.cpu:.2f}",
                     f"{message * 1e6:.1f}", f"{message / halo_message:.1f}x", f"{cost.peak / MIB:,.0f}"])
    print_table(["machine", "ranks", "tolerance", "simulated s", "CPU s", "µs a message", "of a halo's", "MiB"], rows)
