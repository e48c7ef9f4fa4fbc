"""Tag propagation: context networks, the transfer functions, the neighbour filter and the iteration."""
