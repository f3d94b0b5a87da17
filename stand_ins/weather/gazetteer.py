"""The places that the stand-in's geocoder knows. Figures are rounded; the villages are invented.

The famous place of a name is never listed first, so that taking the first hit fails.
"""

COUNTRIES = {
    "BG": ("Bulgaria", "Europe/Sofia"),
    "BR": ("Brazil", "America/Sao_Paulo"),
    "CA": ("Canada", "America/Toronto"),
    "CN": ("China", "Asia/Shanghai"),
    "DE": ("Germany", "Europe/Berlin"),
    "FR": ("France", "Europe/Paris"),
    "GB": ("United Kingdom", "Europe/London"),
    "IE": ("Ireland", "Europe/Dublin"),
    "IN": ("India", "Asia/Kolkata"),
    "JP": ("Japan", "Asia/Tokyo"),
    "MX": ("Mexico", "America/Mexico_City"),
    "PR": ("", "America/Puerto_Rico"),
    "RU": ("Russia", "Europe/Moscow"),
    "SG": ("Singapore", "Asia/Singapore"),
    "US": ("United States", "America/Los_Angeles"),
}


def place(name, admin1, code, latitude, longitude, population=0, **more):
    country, timezone = COUNTRIES[code]
    fields = {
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


TOKYO = {"ja": {"name": "東京都", "admin1": "東京都", "country": "日本"}}
PLACES = [
    place("London", "Ontario", "CA", 42.98, -81.23, 420_000),
    place("London", "England", "GB", 51.50853, -0.12574, 9_000_000, elevation=25.0),
    place("Londonderry", "New Hampshire", "US", 42.87, -71.37, 11_000),
    place("Paris", "Texas", "US", 33.66, -95.56, 25_000, admin2="Lamar"),
    place("Paris", "Île-de-France", "FR", 48.85, 2.35, 2_100_000),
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
    place("Twinford", "Ohio", "US", 40.1, -82.1),
    place("Twinford", "Ohio", "US", 41.2, -83.2),
]
