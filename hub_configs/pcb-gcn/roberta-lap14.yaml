base: bert-rest14
encoder: FacebookAI/roberta-base
dataset: lap14
learning_rate: 4.0e-5
