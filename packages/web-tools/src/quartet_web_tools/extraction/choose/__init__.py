"""Choose the main content: find its region, and take the furniture out of it."""
