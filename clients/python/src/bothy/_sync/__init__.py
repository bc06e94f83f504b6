# Code generated from _async/__init__.py by "make generate". DO NOT EDIT.
"""The calls that wait for the network. They are written in _async, and "make generate" derives _sync from that."""
