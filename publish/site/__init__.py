"""Build the static web site: every chapter with prerendered frames. See docs/site.md."""
