base: bert-lap14
encoder: FacebookAI/roberta-base
learning_rate: 4.0e-5
adversarial_radius: 0.3
adversarial_turns: true
