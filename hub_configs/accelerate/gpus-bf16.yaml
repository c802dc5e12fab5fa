# As gpus.yaml, computing in bfloat16. The weights stay in float32.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
main_process_ip: 127.0.0.1
main_process_port: 0 # Any free port.
mixed_precision: bf16
