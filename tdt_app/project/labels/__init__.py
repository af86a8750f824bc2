"""The analyst's word: topics, verdicts, and the history that undoes them."""
