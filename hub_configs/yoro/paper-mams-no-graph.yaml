base: paper-mams
graph_layers: 0
