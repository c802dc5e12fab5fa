base: minilm-mams
opinion_weight: 0.0
