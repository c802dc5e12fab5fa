base: paper-mams
distance_weights: false
