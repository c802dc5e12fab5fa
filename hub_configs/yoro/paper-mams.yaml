# The authors' settings, but for the parser: add `--parser benepar_en3` if you have its weights.
architecture: yoro
encoder: google-bert/bert-base-uncased
dataset: mams
lexicon: hu-liu
contrastive_features: logits
learning_rate: 2.0e-5
head_learning_rate: 2.0e-5
lr_scheduler_type: constant
warmup_steps: 0
weight_decay: 0.0
weight_averaging: 0.0
num_train_epochs: 20
patience: 5
