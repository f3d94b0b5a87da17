"""The places that the stand-in's geocoder knows. Figures are rounded; the villages are invented.

As in GeoNames, a place has a main name, and at most one more in each language.
"""

import zlib

COUNTRIES = {
    "BG": ("Bulgaria", "Europe/Sofia"),
    "BR": ("Brazil", "America/Sao_Paulo"),
    "CA": ("Canada", "America/Toronto"),
    "CN": ("China", "Asia/Shanghai"),
    "DE": ("Germany", "Europe/Berlin"),
    "ES": ("Spain", "Europe/Madrid"),
    "FR": ("France", "Europe/Paris"),
    "GB": ("United Kingdom", "Europe/London"),
    "IE": ("Ireland", "Europe/Dublin"),
    "IN": ("India", "Asia/Kolkata"),
    "JP": ("Japan", "Asia/Tokyo"),
    "MX": ("Mexico", "America/Mexico_City"),
    "IT": ("Italy", "Europe/Rome"),
    "NL": ("Netherlands", "Europe/Amsterdam"),
    "NO": ("Norway", "Europe/Oslo"),
    "PL": ("Poland", "Europe/Warsaw"),
    "PR": ("", "America/Puerto_Rico"),
    "RU": ("Russia", "Europe/Moscow"),
    "SG": ("Singapore", "Asia/Singapore"),
    "US": ("United States", "America/Los_Angeles"),
}


def place(name, admin1, code, latitude, longitude, population=0, **more):
    country, timezone = COUNTRIES[code]
    fields = {
        "id": zlib.crc32(f"{name} {latitude} {longitude}".encode()),
        "name": name,
        "admin1": admin1,
        "country": country,
        "country_code": code,
        "latitude": latitude,
        "longitude": longitude,
        "population": population,
        "timezone": timezone,
        "feature_code": "PPL",
    }
    return {key: value for key, value in (fields | more).items() if value}


def local(language, name, admin1, country):
    return {language: {"name": name, "admin1": admin1, "country": country}}


TOKYO = {"ja": {"name": "東京都", "admin1": "東京都", "country": "日本"}}
SENDAI = local("ja", "仙台市", "宮城県", "日本")
WARSAW = local("pl", "Warszawa", "Województwo mazowieckie", "Polska")
MUNICH = local("de", "München", "Bayern", "Deutschland")
FLORENCE = local("it", "Firenze", "Toscana", "Italia")
COLOGNE = local("de", "Köln", "Nordrhein-Westfalen", "Deutschland") | {"en": {"name": "Cologne"}}
PLACES = [
    place("London", "Ontario", "CA", 42.98, -81.23, 420_000),
    place("London", "England", "GB", 51.50853, -0.12574, 9_000_000, elevation=25.0),
    place("Londonderry", "New Hampshire", "US", 42.87, -71.37, 11_000),
    place("Paris", "Texas", "US", 33.66, -95.56, 25_000, admin2="Lamar"),
    place("Paris", "Île-de-France", "FR", 48.85, 2.35, 2_100_000, postcodes=["75001"]),
    place("Parish", "New York", "US", 43.41, -76.13, 450),
    place("Portland", "Maine", "US", 43.66, -70.26, 68_000),
    place("Portland", "Oregon", "US", 45.52, -122.68, 650_000),
    place("Portland", "Ohio", "US", 39.0, -81.77, admin2="Washington"),
    place("Seattle", "Washington", "US", 47.61, -122.33, 740_000, postcodes=["98101"]),
    place("São Paulo", "São Paulo", "BR", -23.55, -46.64, 12_000_000),
    place("東京", "Jiangsu", "CN", 32.2, 119.3),
    place("Tokyo", "Tokyo", "JP", 35.69, 139.69, 9_700_000, translations=TOKYO),
    place("北京", "Chongqing", "CN", 30.73, 108.67),
    place(
        "Beijing", "Beijing", "CN", 39.9, 116.4, 19_000_000, translations={"zh": {"name": "北京市"}}
    ),
    place(
        "Moscow", "Moscow", "RU", 55.75, 37.62, 10_000_000, translations={"ru": {"name": "Москва"}}
    ),
    place("Springfield", "Illinois", "US", 39.8, -89.64, 115_000),
    place("Springfield", "Missouri", "US", 37.22, -93.3, 170_000),
    place("Springfield", "Massachusetts", "US", 42.1, -72.59, 155_000),
    place("Toronto", "Ontario", "CA", 43.71, -79.4, 2_800_000, aliases=["York"]),
    place("York", "England", "GB", 53.96, -1.08, 156_000),
    place("Bombay", "New York", "US", 44.94, -74.57, 1_300),
    place("Mumbai", "Maharashtra", "IN", 19.07, 72.88, 12_700_000, aliases=["Bombay"]),
    place("Frankfurt", "Bavaria", "DE", 49.68, 10.53),
    place("Frankfurt am Main", "Hesse", "DE", 50.12, 8.68, 650_000),
    place("Singapore", "", "SG", 1.47, 103.7, 5_700_000, feature_code="PCLI"),
    place("Singapore", "", "SG", 1.29, 103.85, 5_600_000, feature_code="PPLC"),
    place("Mexico", "", "MX", 23, -102, 126_000_000, feature_code="PCLI"),
    place("San Juan", "San Juan", "PR", 18.47, -66.11, 420_000),
    place("Washington", "Washington, D.C.", "US", 38.9, -77.04, 690_000),
    place("Cork", "Munster", "IE", 51.9, -8.47, 220_000, admin2="County Cork"),
    place("Greenwich", "England", "GB", 51.48, 0, 30_000),
    place("Montana", "Montana", "BG", 43.41, 23.23, 47_000),
    place("New Sample", "Sonora", "MX", 29.1, -110.9),
    place("Uk", "Irkutsk Oblast", "RU", 55.08, 98.86),
    place("Fort Worth", "Texas", "US", 32.73, -97.32, 920_000),
    place("Warszawa", "Ohio", "US", 41.45, -81.63),
    place("Warsaw", "Mazovia", "PL", 52.23, 21.01, 1_700_000, translations=WARSAW),
    place("Köln", "North Rhine-Westphalia", "DE", 50.93, 6.95, 960_000, translations=COLOGNE),
    place(
        "Munich", "Bavaria", "DE", 48.14, 11.58, 1_260_000, postcodes=["80331"], translations=MUNICH
    ),
    place("München", "Brandenburg", "DE", 51.6, 13.32, 20, postcodes=["04938"]),
    place("Roma", "Texas", "US", 26.41, -99.02, 10_000),
    place("Rome", "Lazio", "IT", 41.89, 12.51, 2_300_000, translations={"it": {"name": "Roma"}}),
    place("Florence", "Tuscany", "IT", 43.78, 11.25, 350_000, translations=FLORENCE),
    place("Tolosa", "Basque Country", "ES", 43.13, -2.08, 18_000),
    place(
        "Toulouse", "Occitanie", "FR", 43.6, 1.44, 490_000, translations={"it": {"name": "Tolosa"}}
    ),
    place("Tromsø", "Troms", "NO", 69.65, 18.96, 42_000),
    place("Gießen", "Hesse", "DE", 50.59, 8.68, 74_000),
    place("Giessen", "North Brabant", "NL", 51.79, 5.03, 1_500),
    place("Groß-Gerau", "Hesse", "DE", 49.92, 8.48, 24_000),
    place("Schwäbisch Gmünd", "Baden-Württemberg", "DE", 48.8, 9.8, 61_000),
    place("Sendai", "Miyagi", "JP", 38.27, 140.87, 1_100_000, translations=SENDAI),
    place("Łódź", "Łódź Voivodeship", "PL", 51.77, 19.47, 770_000),
    place("Aix-en-Provence", "Provence-Alpes-Côte d'Azur", "FR", 43.53, 5.45, 147_000),
    place("La Roche-sur-Yon", "Pays de la Loire", "FR", 46.67, -1.43, 59_000),
    place("Addison", "Texas", "US", 32.96, -96.83, 15_000, postcodes=["75001"]),
    place("Eiffel Tower", "Alberta", "CA", 51.33, -116.24, feature_code="MT"),
    place("Twinford", "Ohio", "US", 40.1, -82.1),
    place("Twinford", "Ohio", "US", 41.2, -83.2),
]
