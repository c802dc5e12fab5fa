# What one CPU core finishes in about two hours.
base: paper-mams
num_train_epochs: 6
