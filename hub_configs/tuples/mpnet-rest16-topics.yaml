base: minilm-rest16-topics
encoder: sentence-transformers/all-mpnet-base-v2
freeze_embeddings: true
num_train_epochs: 6
learning_rate: 1.0e-4
