base: mpnet-acos-rest-balanced
dataset: acos-lap
num_train_epochs: 4
