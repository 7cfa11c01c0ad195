"""Jobs, the client that runs them here or on workers, the CSV job and the `nmt` command."""
