base: minilm-mams
opinion_edges: existing
