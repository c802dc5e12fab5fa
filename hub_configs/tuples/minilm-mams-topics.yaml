architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mams-topics
task: topics
num_train_epochs: 4
# A benchmark scores each text as one, even where it has several sentences.
whole_text_words: 64
context_words: 64
