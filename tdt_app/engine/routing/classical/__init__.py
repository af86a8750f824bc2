"""Any reduction and filter of the toolbox as a project's live filter. Start at `router.ClassicalRouter`."""
