"""Made-up data for --demo."""
