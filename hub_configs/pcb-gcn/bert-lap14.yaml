architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: lap14
bf16: true
