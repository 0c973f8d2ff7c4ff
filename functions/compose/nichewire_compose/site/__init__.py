"""The static site. `building` decides whether there is work, and `updating` does it."""
