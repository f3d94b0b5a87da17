"""A model that uses the servers' tools. `agent.py` is the loop."""
