# Not run: it needs a GPU.
base: bert-lap14
dataset: rest16
