# Extra data: the starter has learned from other corpora, and from model-labelled texts.
architecture: yoro
model: starter-large
dataset: mams
layer_decay: 0.9
learning_rate: 4.0e-5
freeze_embeddings: true
adversarial_radius: 0.2
adversarial_turns: true
num_train_epochs: 4
