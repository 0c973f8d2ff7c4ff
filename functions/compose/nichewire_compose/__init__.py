"""compose: chooses editions, renders the site, and delivers."""
