"""From what a user types to a point on the map."""
