base: bert-mams
weight_averaging: 0.25
