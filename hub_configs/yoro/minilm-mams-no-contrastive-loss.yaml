base: minilm-mams
contrastive_weight: 0.0
