"""Dates: text becomes a shape, a network reads the shape, and arithmetic writes the value."""
