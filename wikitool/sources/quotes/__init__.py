"""Match a quotation against a text, forgiving typography and nothing else."""
