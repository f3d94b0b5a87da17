"""The workloads, by name."""

import functools

from bench.workloads import notes, orders, orders_live, weather, web_tools

WORKLOADS = {
    "weather": weather.workload,
    "orders": orders.workload,
    "orders-live": orders_live.workload,
    "web-tools": web_tools.workload,
    "notes": notes.workload,
    "notes-folder": functools.partial(notes.workload, in_folder=True),
}
