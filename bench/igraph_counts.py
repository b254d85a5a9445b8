"""igraph_counts.py LIBRARY NODES SECONDS: times igraph_count_reachable on a prepared igraph_t.

It reads the edges as pairs of int64, and prints JSON. Each count includes its own node. It is a
process of its own, without NumPy, since igraph may bring a newer C++ library than NumPy loads.
"""

import ctypes
import json
import sys
from ctypes import c_bool, c_int64

from costs import added_memory, median_seconds

OUT = 1


def main(path: str, nodes: int, seconds: float) -> None:
    api = ctypes.CDLL(path)  # which ends the process on any error
    graph, counts = (c_int64 * 128)(), (c_int64 * 3)()  # a vector is a start, a limit and an end
    data = sys.stdin.buffer.read()
    edges = ctypes.create_string_buffer(data)
    start = ctypes.addressof(edges)
    vector = (c_int64 * 3)(start, start + len(data), start + len(data))
    api.igraph_create(graph, vector, c_int64(nodes), c_bool(True))
    api.igraph_vector_int_init(counts, c_int64(nodes))

    def count() -> None:
        api.igraph_count_reachable(graph, counts, OUT)

    figures = {"bytes": added_memory(count)[1], "seconds": median_seconds(count, seconds)}
    print(json.dumps(figures | {"counts": (c_int64 * nodes).from_address(counts[0])[:]}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
