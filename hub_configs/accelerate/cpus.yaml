# Several processes on one machine's CPUs. If the machine has a GPU, also give `train` the flag --use_cpu.
compute_environment: LOCAL_MACHINE
# MULTI_CPU starts only one process without MPI. This starts them all, and they talk over gloo.
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
main_process_ip: 127.0.0.1
main_process_port: 0 # Any free port.
mixed_precision: "no"
