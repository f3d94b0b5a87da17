"""One file for each source of weather data."""
