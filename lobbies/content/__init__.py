"""What people bring to a game: a host's sets, and players' files."""
