"""Checks names, texts and addresses against the bans and blocked words."""
