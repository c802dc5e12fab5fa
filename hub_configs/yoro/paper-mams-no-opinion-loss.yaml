base: paper-mams
opinion_weight: 0.0
