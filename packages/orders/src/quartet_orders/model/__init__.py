"""What every source has in common. Nothing here reads a file or calls a shop.

order    one order, as every source returns it
query    the filters of a search, and whether an order passes them
totals   what a set of orders comes to, by currency
source   the three questions that a source answers, and their answers
carriers the tracking pages that we can link to
privacy  what is shown of a name or a remark
listed   those answers, worked out from a plain list of orders
"""
