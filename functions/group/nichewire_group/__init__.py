"""group: folds reports of one thing into an event, and measures each event's heat."""
