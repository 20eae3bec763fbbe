"""Turns lessons into notebooks and the site. Learners do not need it."""
