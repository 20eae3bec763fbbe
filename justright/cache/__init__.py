"""Cache a function's results until its code or its inputs change."""
