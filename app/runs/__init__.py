"""Runs: immutable recipes whose state at any step can be worked out, edited and stored."""
