base: minilm-mams
adversarial_radius: 0.2
