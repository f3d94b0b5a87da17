"""The outside services of the weather server, played on loopback."""
