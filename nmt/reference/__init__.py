"""Serving for the two textbook models that `nmt train gru` and `nmt train attention` make."""
