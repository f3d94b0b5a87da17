"""Stand-in shops on loopback, scratch databases, and sources that are pointed at them."""

import pytest

from quartet_orders.settings import Settings
from quartet_orders.sources.shop_api.client import TemporaryFailure
from quartet_orders.sources.shopify.source import ShopifySource
from quartet_orders.sources.sql.source import SqlSource
from quartet_orders.sources.woocommerce.source import WooCommerceSource
from stand_ins import database
from stand_ins import shopify as shopify_stand_in
from stand_ins import woocommerce as woocommerce_stand_in


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(TemporaryFailure, "wait", 0)


@pytest.fixture
async def closed_later():
    sources = []

    def keep(source):
        sources.append(source)
        return source

    yield keep
    for source in sources:
        await source.close()


@pytest.fixture
def shopify():
    with shopify_stand_in.Shopify() as shop:
        yield shop


@pytest.fixture
def shopify_with(shopify, closed_later):
    return lambda **keys: closed_later(ShopifySource(Settings(shopify=shopify.url, **keys)))


@pytest.fixture
def shopify_source(shopify_with):
    return shopify_with(shopify_access_token=shopify_stand_in.TOKEN)


@pytest.fixture
def woo():
    with woocommerce_stand_in.WooCommerce() as shop:
        yield shop


@pytest.fixture
def woo_with(woo, closed_later):
    def create(key=woocommerce_stand_in.KEY, secret=woocommerce_stand_in.SECRET, path=""):
        keys = {"woocommerce_key": key, "woocommerce_secret": secret}
        return closed_later(WooCommerceSource(Settings(woocommerce=woo.url + path, **keys)))

    return create


@pytest.fixture
def woo_source(woo_with):
    return woo_with()


@pytest.fixture
def postgres():
    if not database.POSTGRES:
        pytest.skip("needs the PostgreSQL server that .ci/postgres starts")
    with database.postgres() as scratch:
        yield scratch


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def db(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    return database.sqlite(tmp_path) if is_sqlite else request.getfixturevalue("postgres")


@pytest.fixture
def sql_at(closed_later):
    return lambda url, **settings: closed_later(SqlSource(Settings(database_url=url, **settings)))


@pytest.fixture
def sql(db, sql_at):
    return sql_at(db.url)
