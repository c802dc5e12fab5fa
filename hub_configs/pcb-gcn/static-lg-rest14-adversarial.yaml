base: static-lg-rest14
adversarial_radius: 0.4
dropout: 0.5
num_train_epochs: 10
