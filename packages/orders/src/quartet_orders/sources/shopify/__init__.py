"""Orders from a Shopify shop, through its Admin GraphQL API.

source   the three questions
search   our filters in Shopify's search syntax
orders   Shopify's order as ours
api      asking for a page of orders, and what can go wrong
schema   the one GraphQL query, and the shape of its reply
token    the access token, and renewing it
"""
