"""analyze: filters, scores and summarises each material, and keeps the reasons."""
