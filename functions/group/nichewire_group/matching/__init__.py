"""Which reports are of one event. Nothing here reads a table or a clock, so `eval` runs it as it is."""
