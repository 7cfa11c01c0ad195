"""The Discord extension."""
