base: paper-mams
contrastive_weight: 0.0
