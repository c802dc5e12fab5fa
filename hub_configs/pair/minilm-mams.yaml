architecture: pair
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mams
num_train_epochs: 3
