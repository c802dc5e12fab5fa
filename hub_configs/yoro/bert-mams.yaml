# The authors' settings, cut to what two CPU cores finish in about two hours.
base: paper-mams
num_train_epochs: 5
