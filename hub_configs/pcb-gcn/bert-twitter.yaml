architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: twitter
