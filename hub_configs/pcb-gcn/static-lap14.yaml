architecture: pcb-gcn
encoder: en_core_web_md
dataset: lap14
