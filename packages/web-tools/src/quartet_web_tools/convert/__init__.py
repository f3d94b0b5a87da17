"""From downloaded bytes to text or an image, in processes that can be stopped."""
