architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: rest14
num_train_epochs: 3
learning_rate: 4.0e-5
