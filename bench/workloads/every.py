"""The workloads, by name."""

from bench.workloads import notes, orders, orders_live, weather, web_tools

WORKLOADS = {
    "weather": weather.workload,
    "orders": orders.workload,
    "orders-live": orders_live.workload,
    "web-tools": web_tools.workload,
    "notes": notes.workload,
}
