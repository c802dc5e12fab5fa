architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: acos-lap
task: quads
num_train_epochs: 6
# A benchmark scores each text as one, even where it has several sentences.
whole_text_words: 64
context_words: 64
