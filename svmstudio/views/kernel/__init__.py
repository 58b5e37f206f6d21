"""What does the kernel do? The Kernel tab, similarity, the lift and the Gram matrix."""
