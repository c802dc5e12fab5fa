architecture: pcb-gcn
encoder: google-bert/bert-base-uncased
dataset: lap14
