"""The four workloads, by server."""

from bench.workloads import notes, orders, weather, web_tools

WORKLOADS = {
    "weather": weather.workload,
    "orders": orders.workload,
    "web-tools": web_tools.workload,
    "notes": notes.workload,
}
