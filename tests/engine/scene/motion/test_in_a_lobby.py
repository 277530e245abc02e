"""Bodies and shots across a restore, and what each viewer is told of them."""
