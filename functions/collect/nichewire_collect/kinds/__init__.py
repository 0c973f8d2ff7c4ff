"""Each kind of source is one module that only turns a reply into entries."""
