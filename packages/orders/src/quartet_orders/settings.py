"""The orders server's flags and their environment twins."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from quartet_mcp.settings import Flag, Secret

# Keys travel with every request, so plain http is allowed only on this computer.
_SAFE_URL = re.compile(
    r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1|\[::1\]))(:\d{1,5})?(/[^\s?#]*)?", re.I
)
_SHOPIFY_NAMES = (
    r"([a-z0-9][a-z0-9-]*)",
    r"(?:https://)?([a-z0-9][a-z0-9-]*)\.myshopify\.com(?:/.*)?",
    r"(?:https://)?admin\.shopify\.com/store/([a-z0-9][a-z0-9-]*)(?:[/?].*)?",
)


class Settings(msgspec.Struct, frozen=True):
    source: Annotated[
        tuple[Path, ...],
        Flag("An export file or a folder of them. Without one, a sample shop answers.", "PATH"),
    ] = ()
    layout: Annotated[
        tuple[Path, ...], Flag("A TOML file that names the columns of your own export.", "FILE")
    ] = ()
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        Flag("`day-first` or `month-first`, for dates that a file does not settle.", "ORDER"),
    ] = None
    shopify: Annotated[
        str | None, Flag("A Shopify shop to read, such as my-shop.myshopify.com.", "SHOP")
    ] = None
    shopify_client_id: Annotated[
        str | None, Secret("SHOPIFY_CLIENT_ID", "The client ID of your Shopify app.")
    ] = None
    shopify_client_secret: Annotated[
        str | None, Secret("SHOPIFY_CLIENT_SECRET", "The secret of your Shopify app.")
    ] = None
    shopify_access_token: Annotated[
        str | None,
        Secret("SHOPIFY_ACCESS_TOKEN", "A Shopify Admin API token, in place of ID and secret."),
    ] = None
    woocommerce: Annotated[
        str | None, Flag("A WooCommerce shop to read, such as https://shop.example.com.", "URL")
    ] = None
    woocommerce_key: Annotated[
        str | None, Secret("WOOCOMMERCE_KEY", "The consumer key of a WooCommerce Read key.")
    ] = None
    woocommerce_secret: Annotated[
        str | None, Secret("WOOCOMMERCE_SECRET", "The consumer secret of that key.")
    ] = None
    database_url: Annotated[
        str | None, Secret("ORDERS_DATABASE_URL", "A PostgreSQL or SQLite database to read.")
    ] = None
    table: Annotated[
        str | None, Flag("The database's table or view of orders, if not `orders`.", "NAME")
    ] = None

    def __post_init__(self) -> None:
        if self.shopify and not _SAFE_URL.fullmatch(shopify_url(self.shopify)):
            raise ValueError("--shopify must be the shop's name, such as my-shop.myshopify.com")
        if self.woocommerce and not _SAFE_URL.fullmatch(self.woocommerce):
            raise ValueError(
                "--woocommerce must be the shop's https address, such as https://shop.example.com, "
                "with no key in it"
            )

    @property
    def has_database(self) -> bool:
        """True for --table alone too, so that a missing URL gives an error and not the sample."""
        return bool(self.database_url or self.table)

    @property
    def has_live_source(self) -> bool:
        return bool(self.shopify or self.woocommerce or self.has_database)

    @property
    def has_real_source(self) -> bool:
        return bool(self.source) or self.has_live_source


def shopify_url(shop: str) -> str:
    """The API's address, from a shop's name or from an address copied out of its admin."""
    for pattern in _SHOPIFY_NAMES:
        if named := re.fullmatch(pattern, shop.strip().lower()):
            return f"https://{named[1]}.myshopify.com"
    return shop.rstrip("/")
