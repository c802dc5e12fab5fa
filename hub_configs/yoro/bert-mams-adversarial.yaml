# BERT-base with our settings in place of the authors'.
base: roberta-mams
encoder: google-bert/bert-base-uncased
learning_rate: 6.0e-5
num_train_epochs: 4
