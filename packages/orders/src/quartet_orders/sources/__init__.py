"""The places that hold orders. Each implements `model.source.Source`, and knows of no other."""
