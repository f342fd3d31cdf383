"""Connectarium: a web playground for learning how neural networks learn."""
