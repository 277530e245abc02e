"""Layout without coordinates: the author says what goes in a row, a column or a corner, and for
whom, and each browser fits that to its screen. docs/party.md is the reference."""
