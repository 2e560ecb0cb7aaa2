"""Marking by hand: a page that goes by question, and taking its marks in."""
