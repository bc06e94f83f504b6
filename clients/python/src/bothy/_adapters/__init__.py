"""What the adapters for fsspec, deepagents and the memory tool share."""
