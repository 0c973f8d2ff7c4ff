"""What goes into an edition, and publishing its record."""
