"""`orbgame serve`: its arguments, and the two servers that it can run the application on."""
