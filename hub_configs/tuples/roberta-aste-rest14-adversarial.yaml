# The default, balanced settings, with adversarial training and the encoder's dropout.
architecture: yoro
encoder: FacebookAI/roberta-base
dataset: aste-rest14
task: triplets
# A benchmark scores each text as one, even where it has several sentences.
whole_text_words: 64
context_words: 64
freeze_embeddings: true
num_train_epochs: 8
layer_decay: 0.9
encoder_dropout: 0.1
adversarial_radius: 0.3
adversarial_turns: true
