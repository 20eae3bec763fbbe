"""Track the dependencies between a notebook's globals, to detect stale figures."""
