"""Orders from a WooCommerce shop, through its REST API (v3).

source     the three questions
orders     WooCommerce's order as ours
tracking   the parcels that tracking plugins store with an order
api        the requests, and what can go wrong
"""
