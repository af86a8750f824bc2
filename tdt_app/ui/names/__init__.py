"""The Names view: who and what is being talked about."""
