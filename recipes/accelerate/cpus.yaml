# Two processes on one machine's CPU, over gloo. Where the machine has a GPU, give train.py --use_cpu.
# The type is MULTI_GPU because accelerate's MULTI_CPU starts a single process unless MPI launches it.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
mixed_precision: "no"
