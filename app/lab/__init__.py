"""Analyses of a run, and experiments over many."""
