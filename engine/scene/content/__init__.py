"""The words or rows that a game is played with: its own sets, or one that a host brings."""
