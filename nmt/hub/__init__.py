"""Add and remove translation models. Only adding one imports PyTorch and transformers (extra: hub)."""
