"""The carriers whose tracking pages we can link to."""

import re
from urllib.parse import quote

_LINKS = {
    "ups": "https://wwwapps.ups.com/WebTracking/track?track=yes&trackNums={}",
    "usps": "https://tools.usps.com/go/TrackConfirmAction?tLabels={}",
    "fedex": "https://www.fedex.com/apps/fedextrack/?tracknumbers={}",
    "dpd": "https://www.dpdgroup.com/nl/mydpd/my-parcels/track?lang=en&parcelNumber={}",
    "dhl": "https://www.dhl.com/global-en/home/tracking.html?tracking-id={}",
    "royalmail": "https://www.royalmail.com/track-your-item#/tracking-results/{}",
    "evri": "https://www.evri.com/track/parcel/{}",
    "canadapost": "https://www.canadapost-postescanada.ca/track-reperage/en#/search?searchFor={}",
    "australiapost": "https://auspost.com.au/mypost/track/#/details/{}",
    "gls": "https://gls-group.eu/EU/en/parcel-tracking/{}",
    "postnl": "https://jouw.postnl.nl/track-and-trace/{}",
}
_OTHER_NAMES = {"auspost": "australiapost", "postescanada": "canadapost"}
_NAME = re.compile(
    r"(?<![a-z])(usps|ups|fed ?ex|dpd|dhl|royal[ _-]?mail|evri|gls|post[ _-]?nl"
    r"|canada[ _-]?post|postes[ _-]canada|aus(?:tralia)?[ _-]?post)(?![a-z])",
    re.I | re.A,
)
_UPS_NUMBER = re.compile(r"1Z[0-9A-Z]{16}", re.I | re.A)


def carrier_in(text: str) -> str:
    """The carrier that the text names, as it spells it, if it names just one that we know."""
    names = {_key(name): name for name in _NAME.findall(text)}
    return names.popitem()[1] if len(names) == 1 else ""


def carrier_of_number(number: str) -> str:
    """Only UPS has numbers that no other carrier's look like."""
    return "UPS" if _UPS_NUMBER.fullmatch(number) else ""


def tracking_link(carrier: str, number: str) -> str | None:
    """`carrier` is what one of the functions above returned."""
    if carrier and number.replace("-", "").isalnum():
        return _LINKS[_key(carrier)].format(quote(number, safe=""))
    return None


def _key(name: str) -> str:
    letters = re.sub("[ _-]", "", name.lower())
    return _OTHER_NAMES.get(letters, letters)
