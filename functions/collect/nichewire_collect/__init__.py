"""collect: the tick, and polling sources into materials."""
