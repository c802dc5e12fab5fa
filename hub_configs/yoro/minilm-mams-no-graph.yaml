base: minilm-mams
graph_layers: 0
