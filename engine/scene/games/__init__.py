"""The scene games that ship with Orbgame. Each is one file, and uses only `engine.scene`."""
