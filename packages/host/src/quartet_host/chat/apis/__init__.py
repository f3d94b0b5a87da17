"""The models' APIs. Each has one module, which turns a conversation into a streamed request."""
