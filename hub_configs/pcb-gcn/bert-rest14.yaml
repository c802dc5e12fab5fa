architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: rest14
bf16: true
