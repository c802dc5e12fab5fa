base: mpnet-acos-rest
learning_rate: 1.2e-4
head_learning_rate: 1.0e-3
# At a weight of 1, the topics' gradient starves the taggers.
topics_weight: 0.3
extraction_weight: 4.0
encoder_dropout: 0.0
num_train_epochs: 6
