base: minilm-mams
subword_nodes: true
