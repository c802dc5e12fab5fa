architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: rest16-topics
task: topics
num_train_epochs: 8
# A benchmark scores each text as one, even where it has several sentences.
whole_text_words: 64
context_words: 64
