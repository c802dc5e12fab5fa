base: bert-lap14
dataset: rest14
