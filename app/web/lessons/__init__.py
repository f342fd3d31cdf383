"""The lessons' pages, and what they share with the lessons' API."""
