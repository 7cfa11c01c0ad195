"""Data, the training loop, export and scores. Needs the `train` extra."""
