"""The date reader's lexicon, generated training text, recipe and scores."""
