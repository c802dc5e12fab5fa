base: minilm-rest16-topics
encoder: sentence-transformers/all-mpnet-base-v2
freeze_embeddings: true
encoder_dropout: 0.0
num_train_epochs: 5
learning_rate: 1.0e-4
