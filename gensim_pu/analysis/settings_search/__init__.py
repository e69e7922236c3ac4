"""`tune`: a short search for better settings."""
