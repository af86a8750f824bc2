"""The commands, a module for each subject. `group.py` lists them."""
