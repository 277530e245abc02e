"""The sets that hosts bring: their pages, and the way from the database into a lobby."""
