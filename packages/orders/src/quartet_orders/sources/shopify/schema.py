"""The one query that we send, and its reply. Shopify's enums stay text, as it adds new values."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated

import msgspec

from quartet_orders.sources.shop_api.text import is_money

MAX_ITEMS = 100
Moment = Annotated[datetime, msgspec.Meta(tz=True)]

# Of an address, only the name is asked for. `customer` would need the scope read_customers too.
ORDERS_QUERY = """
query Orders($first: Int!, $after: String, $search: String, $newestFirst: Boolean!, $items: Int!) {
  shop { ianaTimezone }
  currentAppInstallation { accessScopes { handle } }
  orders(
    first: $first, after: $after, query: $search, sortKey: PROCESSED_AT, reverse: $newestFirst
  ) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id name confirmationNumber test processedAt cancelledAt email
      displayFinancialStatus displayFulfillmentStatus returnStatus
      billingAddress { name }
      shippingAddress { name }
      totalPriceSet { shopMoney { amount currencyCode } }
      totalRefundedSet { shopMoney { amount currencyCode } }
      lineItems(first: $items) {
        pageInfo { hasNextPage }
        nodes { title variantTitle sku quantity currentQuantity unfulfilledQuantity }
      }
      fulfillments {
        status displayStatus requiresShipping createdAt estimatedDeliveryAt deliveredAt
        trackingInfo { company number url }
      }
    }
  }
}
"""


class _Object(msgspec.Struct, rename="camel"):
    pass


class PageInfo(_Object):
    has_next_page: bool
    end_cursor: str | None = None


class Address(_Object):
    name: str | None


class Money(_Object):
    amount: Decimal
    currency_code: str

    def __post_init__(self) -> None:
        if not is_money(self.amount):
            raise ValueError("not an amount")


class MoneyBag(_Object):
    shop_money: Money


class LineItem(_Object):
    title: str
    variant_title: str | None
    sku: str | None
    quantity: int
    current_quantity: int
    """Without the units that were refunded or removed."""
    unfulfilled_quantity: int


class LineItems(_Object):
    page_info: PageInfo
    nodes: list[LineItem]


class Tracking(_Object):
    company: str | None = None
    number: str | None = None
    url: str | None = None


class Fulfillment(_Object):
    status: str
    display_status: str | None
    requires_shipping: bool
    created_at: Moment
    estimated_delivery_at: Moment | None
    delivered_at: Moment | None
    tracking_info: list[Tracking]


class ShopifyOrder(_Object):
    id: str
    name: str
    confirmation_number: str | None
    test: bool
    processed_at: Moment
    """The date that the admin shows. An imported order keeps its original date here."""
    cancelled_at: Moment | None
    email: str | None
    display_financial_status: str | None
    display_fulfillment_status: str
    return_status: str
    billing_address: Address | None
    shipping_address: Address | None
    total_price_set: MoneyBag
    total_refunded_set: MoneyBag
    line_items: LineItems
    fulfillments: list[Fulfillment]


class Orders(_Object):
    page_info: PageInfo
    nodes: list[ShopifyOrder]


class Shop(_Object):
    iana_timezone: str


class Scope(_Object):
    handle: str


class Installation(_Object):
    access_scopes: list[Scope]


class Data(_Object):
    shop: Shop
    current_app_installation: Installation
    orders: Orders


class ErrorDetails(_Object):
    code: str = ""


class Error(_Object):
    message: str = ""
    path: list[str | int] | None = None
    extensions: ErrorDetails = msgspec.field(default_factory=ErrorDetails)


class ThrottleStatus(_Object):
    currently_available: float
    restore_rate: float


class Cost(_Object):
    requested_query_cost: float
    throttle_status: ThrottleStatus | None = None


class Extensions(_Object):
    cost: Cost | None = None


class Outcome(_Object):
    """The part of a reply that says whether its data can be used."""

    errors: list[Error] = []
    extensions: Extensions = msgspec.field(default_factory=Extensions)


class Success(_Object):
    data: Data
