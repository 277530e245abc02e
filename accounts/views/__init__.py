"""The pages: a player's own, and the records that anyone can read."""
