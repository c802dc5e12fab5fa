architecture: pcb-gcn
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: lap14
