"""Customize the Jupyter server that the `justright` command starts."""
