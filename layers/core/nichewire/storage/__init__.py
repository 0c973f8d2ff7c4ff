"""Three ports, each with a local and an AWS adapter, and typed access on top. No rule lives in an adapter."""
