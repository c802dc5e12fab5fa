base: minilm-mams
layer_decay: 0.8
learning_rate: 2.0e-4
