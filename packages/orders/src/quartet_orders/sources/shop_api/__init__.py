"""What the Shopify and WooCommerce sources share.

client   sending a request, and the failures that every web API has
source   answering a search or a summary by reading pages of orders
text     a shop's text, made safe to show
"""
