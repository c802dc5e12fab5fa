base: roberta-mams-longer
adversarial_radius: 0.5
