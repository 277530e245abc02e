"""Settings for signing in."""
