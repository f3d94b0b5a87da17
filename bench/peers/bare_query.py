"""The least that a server can do to look an order up: run one query and return the raw row."""

import os
import sys

import psycopg

from quartet_mcp import Server

server = Server("bare-query")
connection = psycopg.connect(os.environ["ORDERS_DATABASE_URL"], autocommit=True)
query = sys.argv.pop()


@server.tool()
def get_order_status(order_id: int) -> str:
    """Look up one order."""
    (row,) = connection.execute(query, [order_id]).fetchall()
    return str(row)


server.run()
