"""HTTP that is safe to point at any URL: guarded addresses, proxies and bounded bodies."""
