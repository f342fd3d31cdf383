"""The pages and streams of a room."""
