"""Render figures whose drawing function depends on controls. Start at figure.py and renderer.py."""
