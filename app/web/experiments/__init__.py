"""Experiments on the page, and the background work that the page and the API share."""
