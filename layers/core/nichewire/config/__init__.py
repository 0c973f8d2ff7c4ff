"""A niche's settings. `files` reads what admins write; stages load only the snapshot made from it."""
