# Two machines with four GPUs each. Launch on each with its --machine_rank, and with the first one's --main_process_ip.
# --output_dir must be a folder that they share.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 8
main_process_port: 29500
rdzv_backend: static
same_network: true
mixed_precision: bf16
