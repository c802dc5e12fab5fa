# Twice the epochs, in as many steps.
base: roberta-mams
num_train_epochs: 10
per_device_train_batch_size: 32
learning_rate: 6.0e-5
