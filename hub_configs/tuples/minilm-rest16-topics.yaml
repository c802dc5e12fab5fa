architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: rest16-topics
task: topics
num_train_epochs: 8
