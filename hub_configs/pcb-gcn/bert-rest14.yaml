# The batching and the adversarial steps were chosen with MiniLM, on Rest14's and Lap14's validation splits pooled.
architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: rest14
num_train_epochs: 6
learning_rate: 5.0e-5
layer_decay: 0.9
freeze_embeddings: true
adversarial_radius: 0.3
adversarial_turns: true
refit: true
