"""The analyst's jobs, played through the public API by TDT and by the tools that a user might pick instead."""
