architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: twitter
bf16: true
