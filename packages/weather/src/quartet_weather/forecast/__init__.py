"""What a forecast is, who is asked for it, and which part of it is shown."""
