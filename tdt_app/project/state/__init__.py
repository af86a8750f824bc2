"""What an open project keeps in memory, and shares among its use cases."""
