"""The infrastructure behind `helpers`, and the `justright` command."""
