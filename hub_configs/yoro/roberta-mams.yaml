# The base-size recipe to start from. Five epochs are what a CPU finishes in about two hours.
architecture: yoro
encoder: FacebookAI/roberta-base
dataset: mams
layer_decay: 0.9
learning_rate: 4.0e-5
freeze_embeddings: true
adversarial_radius: 0.2
num_train_epochs: 5
# Its stored runs kept the best checkpoint on validation data.
load_best_model_at_end: true
