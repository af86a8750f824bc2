"""What a write can change, so that each view refreshes only for what it shows."""

from enum import Flag, auto


class Change(Flag):
    NOTHING = 0
    DOCUMENTS = auto()  # added or deleted
    LABELS = auto()
    DECISIONS = auto()  # stored documents were routed again
    TOPICS = auto()
    STORIES = auto()
    SOURCES = auto()  # and their problems
    MARKS = auto()  # read, starred, notes, saved searches
    SETTINGS = auto()
    TEACHING = LABELS | TOPICS | SETTINGS  # what the filter is refitted for
    UNDOABLE = LABELS | TOPICS | STORIES | MARKS
    ALL = DOCUMENTS | LABELS | DECISIONS | TOPICS | STORIES | SOURCES | MARKS | SETTINGS
