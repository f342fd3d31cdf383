"""Rooms: a teacher's place in a run, which a class follows, and the questions put to it."""
