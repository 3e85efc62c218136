"""What may never be shown or marked, whatever a reader says."""
