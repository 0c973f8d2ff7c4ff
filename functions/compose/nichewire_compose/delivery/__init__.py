"""Deciding what each channel is to get, and sending it once."""
