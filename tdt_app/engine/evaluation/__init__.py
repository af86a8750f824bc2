"""How good a filter is. `measures`, `curves`, `streams` and `folds` need only numpy."""
