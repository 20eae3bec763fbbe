"""Tools that only tests, benchmarks and maintainers need."""
