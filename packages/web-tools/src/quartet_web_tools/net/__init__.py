"""HTTP that is safe to point at any URL: checked URLs, guarded addresses and proxies."""
