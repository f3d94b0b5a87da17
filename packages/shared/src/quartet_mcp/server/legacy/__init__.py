"""What the four `initialize` revisions need from a server. No handler knows of them."""
