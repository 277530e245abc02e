"""What a frame takes for every node and viewer. Only a process that runs a game imports this.

A kernel allocates nothing, and takes every array that it needs from `Buffers`.
"""
