"""Everything that is stored, or that passes from one stage to the next."""
