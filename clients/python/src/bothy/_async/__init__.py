"""The calls that wait for the network. They are written in _async, and "make generate" derives _sync from that."""
