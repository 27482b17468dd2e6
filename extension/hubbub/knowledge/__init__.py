"""Wikipedia's dumps: importing them, and linking tweets to their articles."""
