"""What travels between a client and a server. Both ends use it, and it imports no other folder."""
