"""Feeds: fetching them safely, telling new items from known ones, finding them, and lists of them."""
