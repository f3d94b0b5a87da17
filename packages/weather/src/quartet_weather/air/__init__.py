"""Air quality and pollen."""
