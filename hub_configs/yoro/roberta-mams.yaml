architecture: yoro
encoder: FacebookAI/roberta-base
dataset: mams
layer_decay: 0.9
learning_rate: 4.0e-5
freeze_embeddings: true
num_train_epochs: 5
