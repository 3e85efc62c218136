"""What lies behind a summary, in the same terms for every method."""
