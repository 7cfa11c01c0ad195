"""The Keras networks, one per file. Only training imports them."""
