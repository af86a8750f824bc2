"""Adding, revising, browsing and deleting stored documents."""
