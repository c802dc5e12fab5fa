# Run by scripts/build_starter.py, which makes the data that `mixture` describes.
mixture: {benchmark_rounds: 4, written_rounds: 3, swapped: 2000, reversed: 3000, joined: 7500}
architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
extraction_head: true
syntax_head: true
whole_text_words: 0
# The embeddings are half of the encoder. Frozen, they need not ship, and unseen words keep their places.
freeze_embeddings: true
dropout: 0.2
opinion_weight: 0.5
contrastive_weight: 0.3
extraction_weight: 3.0
extraction_threshold: 0.45
syntax_weight: 0.4
learning_rate: 1.5e-4
layer_decay: 0.9
head_learning_rate: 7.0e-4
per_device_train_batch_size: 32
num_train_epochs: 1
warmup_steps: 0.06
eval_steps: 0.25
load_best_model_at_end: false
seed: 1
