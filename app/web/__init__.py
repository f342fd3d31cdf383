"""Routes: pages for people, and an API for programs. Both call the same run functions."""
