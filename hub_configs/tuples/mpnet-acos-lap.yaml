base: minilm-acos-lap
encoder: sentence-transformers/all-mpnet-base-v2
freeze_embeddings: true
num_train_epochs: 6
