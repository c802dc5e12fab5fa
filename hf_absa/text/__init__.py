"""Words, sentences and the stretches of text that a model reads at once."""
