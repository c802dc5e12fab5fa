# What one CPU core finishes in an hour and a half. Validation accuracy falls after the fourth epoch.
base: paper-mams
num_train_epochs: 5
