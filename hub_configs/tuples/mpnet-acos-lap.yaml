base: minilm-acos-lap
encoder: sentence-transformers/all-mpnet-base-v2
freeze_embeddings: true
per_device_train_batch_size: 32
learning_rate: 8.0e-5
num_train_epochs: 8
