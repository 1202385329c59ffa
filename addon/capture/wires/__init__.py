"""Wire formats: bytes in, packets out. Nothing here opens a port."""
