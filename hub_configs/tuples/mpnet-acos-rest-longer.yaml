base: mpnet-acos-rest
learning_rate: 1.2e-4
num_train_epochs: 10
