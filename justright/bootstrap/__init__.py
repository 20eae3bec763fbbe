"""Create the virtual environment. This package needs only the standard library."""
