architecture: yoro
encoder: answerdotai/ModernBERT-base
dataset: mams
# It has 22 layers, so the lowest learns at about the same share of the rate as RoBERTa's does with 0.9.
layer_decay: 0.95
learning_rate: 8.0e-5
per_device_train_batch_size: 32
freeze_embeddings: true
adversarial_radius: 0.2
num_train_epochs: 4
